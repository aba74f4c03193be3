package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.comm.internal.wire.WireReader;
import java.util.Objects;

/** The wire's reader, as codecs know it. */
public final class ValueDecoder extends WireReader implements Decoder {
  /** Kept by {@link RecursiveCodec}. */
  int depth;

  public ValueDecoder(WireReader from) {
    super(from);
  }

  /** Decodes the rest of a message, which must be just one value. */
  public static <V> V decode(Codec<V> codec, WireReader rest) {
    ValueDecoder in = new ValueDecoder(rest);
    V value = Objects.requireNonNull(codec.decode(in), "decode returned null");
    if (in.remaining() > 0) {
      throw new IllegalStateException(
          "decode left " + in.remaining() + " bytes unread; it must read all that encode wrote");
    }
    return value;
  }

  /** The bytes that are left. A decoder that is not ours always gives the same. */
  static long unread(Decoder in) {
    return in instanceof WireReader wire ? wire.remaining() : Long.MAX_VALUE;
  }

  /** Checks the number of a constant of an enum, or of a case of a sealed interface. */
  public static int checkChoice(long choice, int choices, Class<?> type) {
    if (choice < 0 || choice >= choices) {
      throw new IllegalStateException(
          "read the number " + choice + ", which is no " + type.getSimpleName());
    }
    return (int) choice;
  }

  /** Reads a number of elements, and refuses one that the message is too short to hold. */
  static int readLength(Decoder in, int leastBytesEach) {
    int length = in.readInt();
    if (length < 0 || (long) length * leastBytesEach > unread(in)) {
      throw new IllegalStateException("read a length of " + length + ", more than was written");
    }
    return length;
  }
}
