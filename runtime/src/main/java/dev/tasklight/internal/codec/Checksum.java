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
    writeLong(Float.floatToRawIntBits(value));
  }

  @Override
  public void writeDouble(double value) {
    writeLong(Double.doubleToRawLongBits(value));
  }

  @Override
  public void writeString(String value) {
    long sum = absorb(hash, value.length());
    for (int i = 0; i < value.length(); i++) {
      sum += mix(value.charAt(i), i);
    }
    end(sum, value.length());
  }

  @Override
  public void writeBytes(byte[] values, int offset, int count) {
    long sum = absorb(hash, count);
    int i = 0;
    for (; i <= count - Long.BYTES; i += Long.BYTES) {
      sum += mix((long) EIGHT_BYTES.get(values, offset + i), i);
    }
    for (; i < count; i++) {
      sum += mix(values[offset + i], i);
    }
    end(sum, count);
  }

  @Override
  public void writeInts(int[] values, int offset, int count) {
    long sum = absorb(hash, count);
    for (int i = 0; i < count; i++) {
      sum += mix(values[offset + i], i);
    }
    end(sum, (long) count * Integer.BYTES);
  }

  @Override
  public void writeLongs(long[] values, int offset, int count) {
    long sum = absorb(hash, count);
    for (int i = 0; i < count; i++) {
      sum += mix(values[offset + i], i);
    }
    end(sum, (long) count * Long.BYTES);
  }

  @Override
  public void writeFloats(float[] values, int offset, int count) {
    long sum = absorb(hash, count);
    for (int i = 0; i < count; i++) {
      sum += mix(Float.floatToRawIntBits(values[offset + i]), i);
    }
    end(sum, (long) count * Float.BYTES);
  }

  @Override
  public void writeDoubles(double[] values, int offset, int count) {
    long sum = absorb(hash, count);
    for (int i = 0; i < count; i++) {
      sum += mix(Double.doubleToRawLongBits(values[offset + i]), i);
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

  /**
   * Scrambles an array's element with its index. Adding these up is quicker than absorbing them,
   * since no multiplication has to wait for the one before.
   */
  private static long mix(long value, int index) {
    long bits = value + index * ODD;
    bits = (bits ^ bits >>> 32) * ODD;
    return bits ^ bits >>> 32;
  }
}
