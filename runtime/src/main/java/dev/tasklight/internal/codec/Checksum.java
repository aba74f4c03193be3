package dev.tasklight.internal.codec;

import dev.tasklight.Encoder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.function.BiConsumer;

/**
 * An encoder that keeps only a hash of what is written, so a value of any size needs no memory.
 * Each step is reversible, so a change to a single number always changes the hash.
 */
final class Checksum implements Encoder {
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private static final long ODD = 0x9E3779B97F4A7C15L;

  private long hash = 1;
  private long bytes;

  long hash() {
    return hash;
  }

  /** About how much was written. */
  long bytes() {
    return bytes;
  }

  /**
   * Adds up a hash of each element of a set or a map. Their order must make no difference, since a
   * mere look-up changes it in a {@code LinkedHashMap} that is ordered by access.
   */
  <E> void writeInAnyOrder(Iterable<E> elements, BiConsumer<E, Encoder> writeOne) {
    long before = hash;
    long total = 0;
    for (E element : elements) {
      hash = 1;
      writeOne.accept(element, this);
      // Without the shift, two keys that swapped their values would give the same total.
      total += absorb(0, hash ^ (hash >>> Integer.SIZE));
    }
    end(absorb(before, total), Integer.BYTES);
  }

  @Override
  public void writeBoolean(boolean value) {
    writeLong(value ? 1 : 0);
  }

  @Override
  public void writeByte(byte value) {
    writeLong(value);
  }

  @Override
  public void writeInt(int value) {
    writeLong(value);
  }

  @Override
  public void writeLong(long value) {
    end(absorb(hash, value), Long.BYTES);
  }

  @Override
  public void writeFloat(float value) {
    writeLong(bits(value));
  }

  @Override
  public void writeDouble(double value) {
    writeLong(bits(value));
  }

  @Override
  public void writeString(String value) {
    long sum = absorb(hash, value.length());
    for (int i = 0; i < value.length(); i++) {
      sum = absorb(sum, value.charAt(i));
    }
    end(sum, value.length());
  }

  @Override
  public void writeBytes(byte[] values, int offset, int count) {
    long sum = absorb(hash, count);
    int i = offset;
    for (; i < offset + count - 31; i += 32) {
      sum =
          absorb(
              sum,
              word(values, i),
              word(values, i + 8),
              word(values, i + 16),
              word(values, i + 24));
    }
    for (; i < offset + count; i++) {
      sum = absorb(sum, values[i]);
    }
    end(sum, count);
  }

  @Override
  public void writeInts(int[] values, int offset, int count) {
    long sum = absorb(hash, count);
    int i = offset;
    for (; i < offset + count - 3; i += 4) {
      sum = absorb(sum, values[i], values[i + 1], values[i + 2], values[i + 3]);
    }
    for (; i < offset + count; i++) {
      sum = absorb(sum, values[i]);
    }
    end(sum, (long) count * Integer.BYTES);
  }

  @Override
  public void writeLongs(long[] values, int offset, int count) {
    long sum = absorb(hash, count);
    int i = offset;
    for (; i < offset + count - 3; i += 4) {
      sum = absorb(sum, values[i], values[i + 1], values[i + 2], values[i + 3]);
    }
    for (; i < offset + count; i++) {
      sum = absorb(sum, values[i]);
    }
    end(sum, (long) count * Long.BYTES);
  }

  @Override
  public void writeFloats(float[] values, int offset, int count) {
    long sum = absorb(hash, count);
    int i = offset;
    for (; i < offset + count - 3; i += 4) {
      sum =
          absorb(
              sum, bits(values[i]), bits(values[i + 1]), bits(values[i + 2]), bits(values[i + 3]));
    }
    for (; i < offset + count; i++) {
      sum = absorb(sum, bits(values[i]));
    }
    end(sum, (long) count * Float.BYTES);
  }

  @Override
  public void writeDoubles(double[] values, int offset, int count) {
    long sum = absorb(hash, count);
    int i = offset;
    for (; i < offset + count - 3; i += 4) {
      sum =
          absorb(
              sum, bits(values[i]), bits(values[i + 1]), bits(values[i + 2]), bits(values[i + 3]));
    }
    for (; i < offset + count; i++) {
      sum = absorb(sum, bits(values[i]));
    }
    end(sum, (long) count * Double.BYTES);
  }

  private void end(long sum, long written) {
    hash = sum;
    bytes += written;
  }

  /** The rotation brings the high bits down, or two changes of sign would cancel each other. */
  private static long absorb(long sum, long value) {
    return (Long.rotateLeft(sum, 29) + value) * ODD;
  }

  /** Quicker than four steps in a row, since only the last has to wait for the sum. */
  private static long absorb(long sum, long a, long b, long c, long d) {
    return absorb(sum, absorb(absorb(absorb(a * ODD, b), c), d));
  }

  private static long word(byte[] values, int at) {
    return (long) EIGHT_BYTES.get(values, at);
  }

  private static long bits(float value) {
    return Float.floatToRawIntBits(value);
  }

  private static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }
}
