package dev.tasklight.internal.codec;

import dev.tasklight.Decoder;
import dev.tasklight.Encoder;

/**
 * How lists, sets and maps are written: a count, and then the elements. An element that encodes to
 * nothing is given one byte, so that a short message cannot stand for a huge collection. Each codec
 * has its own loop, which keeps the stack shallow for a type that contains itself.
 */
final class Elements {
  private Elements() {}

  /** Ends an element that began when so many bytes had been written. */
  static void end(Encoder out, long before) {
    if (ValueEncoder.written(out) == before) {
      out.writeBoolean(false);
    }
  }

  /** Ends an element that began when so many bytes were unread. */
  static void end(Decoder in, long before) {
    if (ValueDecoder.unread(in) == before) {
      in.readBoolean();
    }
  }

  /** Refuses a set or a map that has lost elements, as an {@code IdentityHashMap} may. */
  static void checkDistinct(int expected, int found, String what) {
    if (found != expected) {
      throw new IllegalStateException(
          "only " + found + " of " + expected + " " + what + " differ once decoded or copied");
    }
  }
}
