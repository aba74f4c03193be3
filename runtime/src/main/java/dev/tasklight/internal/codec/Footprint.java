package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Estimates a value's bytes without encoding it. A codec of the program's own counts as none. */
public final class Footprint {
  private static final int CHECKED_CHARS = 16;

  private Footprint() {}

  public static long of(Codec<?> codec, @Nullable Object value) {
    if (value == null) {
      return 0;
    } else if (codec instanceof ArrayCodec array) {
      return (long) Array.getLength(value) * array.elementBytes;
    } else if (codec instanceof NullableCodec nullable) {
      return of(nullable.present(), value);
    } else if (codec instanceof RecursiveCodec recursive) {
      return of(recursive.whole(), value);
    } else if (codec instanceof SealedCodec sealed) {
      return of(sealed.cases.get(sealed.caseOf(value)), value);
    } else if (codec instanceof RecordCodec record) {
      return sum(
          record.access.size(), i -> of(record.components.get(i), record.access.get(value, i)));
    } else if (codec instanceof ElementwiseArrayCodec array) {
      return sum(Array.getLength(value), i -> of(array.element(), Array.get(value, i)));
    } else if (codec instanceof ListCodec<?> list) {
      return ((List<?>) value).stream().mapToLong(element -> of(list.element(), element)).sum();
    } else if (codec instanceof SetCodec<?> set) {
      return ((Set<?>) value).stream().mapToLong(element -> of(set.element(), element)).sum();
    } else if (codec instanceof MapCodec<?, ?> map) {
      return ((Map<?, ?>) value)
          .entrySet().stream()
              .mapToLong(entry -> of(map.key(), entry.getKey()) + of(map.value(), entry.getValue()))
              .sum();
    } else if (codec instanceof OptionalCodec<?> optional) {
      return of(optional.present(), ((Optional<?>) value).orElse(null));
    }
    return ofLeaf(codec, value);
  }

  /**
   * Measures a value that has a codec of the program's own, by encoding it without keeping that.
   */
  public static long byEncoding(Codec<Object> codec, Object value) {
    Checksum sum = new Checksum();
    try {
      codec.encode(value, sum);
      return sum.bytes();
    } catch (RuntimeException | AssertionError | StackOverflowError notEncodable) {
      return of(codec, value); // A value that stays on its rank need not be encodable.
    }
  }

  private static long ofLeaf(Codec<?> codec, Object value) {
    if (value instanceof String text) {
      return (long) text.length() * (looksLatin1(text) ? 1 : Character.BYTES);
    } else if (value instanceof BitSet bits) {
      return bits.size() / Byte.SIZE;
    } else if (value instanceof BigInteger number) {
      return (long) Long.BYTES + number.bitLength() / Byte.SIZE;
    }
    return codec instanceof ScalarCodec ? Long.BYTES : 0;
  }

  /** Such a string has one byte a character, in the heap and on the wire. Its start has to do. */
  private static boolean looksLatin1(String text) {
    for (int i = Math.min(text.length(), CHECKED_CHARS) - 1; i >= 0; i--) {
      if (text.charAt(i) > 0xFF) {
        return false;
      }
    }
    return true;
  }

  private static long sum(int parts, IntToLongFunction bytesOf) {
    long bytes = 0;
    for (int part = 0; part < parts; part++) {
      bytes += bytesOf.applyAsLong(part);
    }
    return bytes;
  }
}
