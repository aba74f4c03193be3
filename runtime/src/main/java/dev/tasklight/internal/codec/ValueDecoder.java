package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.comm.internal.wire.WireReader;
import java.util.Objects;

/** The wire's reader, as codecs know it. */
public final class ValueDecoder extends WireReader implements Decoder {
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

  /** Reads a number of elements, and refuses one that the message is too short to hold. */
  static int readLength(Decoder in, int leastBytesEach) {
    int length = in.readInt();
    if (length < 0
        || (in instanceof WireReader wire && (long) length * leastBytesEach > wire.remaining())) {
      throw new IllegalStateException("read a length of " + length + ", more than was written");
    }
    return length;
  }
}
