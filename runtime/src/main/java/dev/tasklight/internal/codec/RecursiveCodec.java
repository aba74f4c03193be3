package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;

/** The place where a type contains itself. It bounds the nesting, before the stack does. */
record RecursiveCodec(Class<?> type, Codec<Object> whole) implements Codec<Object> {
  private static final int MAX_DEPTH = 500;

  @Override
  public void encode(Object value, Encoder out) {
    if (!(out instanceof ValueEncoder ours)) {
      whole.encode(value, out);
      return;
    }
    try {
      check(++ours.depth);
      whole.encode(value, out);
    } catch (StackOverflowError e) {
      throw explain(e, ours.depth);
    } finally {
      ours.depth--;
    }
  }

  @Override
  public Object decode(Decoder in) {
    if (!(in instanceof ValueDecoder ours)) {
      return whole.decode(in);
    }
    try {
      check(++ours.depth);
      return whole.decode(in);
    } catch (StackOverflowError e) {
      throw explain(e, ours.depth);
    } finally {
      ours.depth--;
    }
  }

  @Override
  public Object copy(Object value) {
    return whole.copy(value);
  }

  /** A type with many containers between its levels can use up the stack within the limit. */
  private IllegalStateException explain(StackOverflowError overflow, int depth) {
    if (depth > 1) {
      throw overflow; // Only the outermost level has room for a message.
    }
    return new IllegalStateException(
        "a "
            + type.getSimpleName()
            + " nests too deeply for this thread's stack; send a list, or raise -Xss",
        overflow);
  }

  private void check(int depth) {
    if (depth >= MAX_DEPTH) {
      throw new IllegalStateException(
          ("a " + type.getSimpleName() + " nests more than " + MAX_DEPTH)
              + " deep, or contains itself; send a list, or implement Codec");
    }
  }
}
