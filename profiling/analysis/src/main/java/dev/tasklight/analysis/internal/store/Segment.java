package dev.tasklight.analysis.internal.store;

import java.nio.IntBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A fixed number of longs, which take 4 bytes each for as long as all are within 2^31 of a base.
 *
 * <p>An element is {@code base + low + (high << 32)}. The high halves get their memory when the
 * first of them is not 0, so nothing is ever copied. Neighbouring times and node numbers are close
 * to each other, and most segments never need them.
 *
 * <p>The halves are either both arrays or both buffers. Arrays are much quicker until the JIT has
 * compiled their caller, and take it less time to compile.
 */
final class Segment {
  static final int SHIFT = 16;
  static final int LENGTH = 1 << SHIFT;

  /** The size of the low halves, and of the high ones. */
  static final int BYTES = LENGTH * Integer.BYTES;

  private static final IntBuffer NO_BUFFER = IntBuffer.allocate(0);

  private final Scratch scratch;
  private final long base;
  private final int @Nullable [] lowArray;
  private int @Nullable [] highArray;
  private final IntBuffer lowBuffer;
  private @Nullable IntBuffer highBuffer;

  /** All elements start as {@code base}. */
  Segment(Scratch scratch, long base) {
    this.scratch = scratch;
    this.base = base;
    lowArray = scratch.takeArrayIfAny();
    lowBuffer = lowArray == null ? scratch.takeBuffer() : NO_BUFFER;
  }

  long get(int at) {
    int[] low = lowArray;
    if (low == null) {
      return getFromBuffers(at);
    }
    int[] high = highArray;
    return base + low[at] + (high == null ? 0 : (long) high[at] << 32);
  }

  void read(int at, long[] into, int start, int count) {
    if (lowArray != null) {
      join(lowArray, highArray, at, into, start, count);
    } else {
      int[] high = highBuffer == null ? null : copyOf(highBuffer, at, count);
      join(copyOf(lowBuffer, at, count), high, 0, into, start, count);
    }
  }

  private static int[] copyOf(IntBuffer halves, int at, int count) {
    int[] copy = new int[count];
    halves.get(at, copy);
    return copy;
  }

  private void join(int[] low, int @Nullable [] high, int at, long[] into, int start, int count) {
    for (int i = 0; i < count; i++) {
      into[start + i] = base + low[at + i];
    }
    for (int i = 0; high != null && i < count; i++) {
      into[start + i] += (long) high[at + i] << 32;
    }
  }

  void write(int at, long[] values, int start, int count) {
    if (lowArray == null) {
      writeBuffers(at, values, start, count);
    } else if (!splitLow(values, start, count, lowArray, at) || highArray != null) {
      highArray = highArray == null ? scratch.takeArray() : highArray;
      splitHigh(values, start, count, highArray, at);
    }
  }

  private void writeBuffers(int at, long[] values, int start, int count) {
    int[] halves = new int[count];
    boolean narrow = splitLow(values, start, count, halves, 0);
    lowBuffer.put(at, halves);
    if (!narrow || highBuffer != null) {
      highBuffer = highBuffer == null ? scratch.takeBuffer() : highBuffer;
      splitHigh(values, start, count, halves, 0);
      highBuffer.put(at, halves);
    }
  }

  /** Returns whether the values need no high halves. */
  private boolean splitLow(long[] values, int start, int count, int[] low, int at) {
    long lost = 0;
    for (int i = 0; i < count; i++) {
      long offset = values[start + i] - base;
      low[at + i] = (int) offset;
      lost |= offset ^ (int) offset;
    }
    return lost == 0;
  }

  private void splitHigh(long[] values, int start, int count, int[] high, int at) {
    for (int i = 0; i < count; i++) {
      high[at + i] = highHalf(values[start + i] - base);
    }
  }

  void set(int at, long value) {
    long offset = value - base;
    int[] low = lowArray;
    if (low == null) {
      setInBuffers(at, offset);
      return;
    }
    low[at] = (int) offset;
    int[] high = highArray;
    if (high != null) {
      high[at] = highHalf(offset);
    } else if (offset != (int) offset) {
      highArray = scratch.takeArray();
      highArray[at] = highHalf(offset);
    }
  }

  /** The low half is signed, so the high half makes up for what it takes away. */
  private static int highHalf(long offset) {
    return (int) ((offset - (int) offset) >> 32);
  }

  private long getFromBuffers(int at) {
    IntBuffer high = highBuffer;
    return base + lowBuffer.get(at) + (high == null ? 0 : (long) high.get(at) << 32);
  }

  private void setInBuffers(int at, long offset) {
    lowBuffer.put(at, (int) offset);
    if (highBuffer != null) {
      highBuffer.put(at, highHalf(offset));
    } else if (offset != (int) offset) {
      highBuffer = scratch.takeBuffer();
      highBuffer.put(at, highHalf(offset));
    }
  }

  void giveBack() {
    if (lowArray == null) {
      scratch.giveBack(lowBuffer);
    } else {
      scratch.giveBack(lowArray);
    }
    if (highArray != null) {
      scratch.giveBack(highArray);
    }
    if (highBuffer != null) {
      scratch.giveBack(highBuffer);
    }
  }
}
