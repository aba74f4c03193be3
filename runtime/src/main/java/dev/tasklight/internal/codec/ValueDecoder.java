package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.comm.internal.wire.WireReader;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The wire's reader, as codecs know it. */
public final class ValueDecoder extends WireReader implements Decoder {
  /** Kept by {@link RecursiveCodec}. */
  int depth;

  private final @Nullable SpareArray spare;

  public ValueDecoder(WireReader from) {
    this(from, null);
  }

  private ValueDecoder(WireReader from, @Nullable SpareArray spare) {
    super(from);
    this.spare = spare;
  }

  /** Decodes the rest of a message, which must be just one value. */
  public static <V> V decode(Codec<V> codec, WireReader rest) {
    return decode(codec, rest, null);
  }

  /** The same, for a thread that may have an array ready. */
  public static <V> V decode(Codec<V> codec, WireReader rest, @Nullable SpareArray spare) {
    ValueDecoder in = new ValueDecoder(rest, spare);
    V value = Objects.requireNonNull(codec.decode(in), "decode returned null");
    if (in.remaining() > 0) {
      throw new IllegalStateException(
          "decode left " + in.remaining() + " bytes unread; it must read all that encode wrote");
    }
    return value;
  }

  static Object newArray(Decoder in, Class<?> element, int length, int elementBytes) {
    return in instanceof ValueDecoder ours && ours.spare != null
        ? ours.spare.take(element, length, (long) length * elementBytes)
        : Array.newInstance(element, length);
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
