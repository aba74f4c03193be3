package dev.tasklight.analysis.internal.store;

import java.nio.LongBuffer;
import java.util.Arrays;

/** A growable array of longs off the heap. New elements are 0. */
public final class Longs implements AutoCloseable {
  private static final int SHIFT =
      Integer.numberOfTrailingZeros(Scratch.SEGMENT_BYTES / Long.BYTES);
  private static final int MASK = (1 << SHIFT) - 1;

  private final Scratch scratch;
  private LongBuffer[] segments = new LongBuffer[8];
  private int segmentCount;
  private long size;

  public Longs(Scratch scratch) {
    this.scratch = scratch;
  }

  public Longs(Scratch scratch, long size) {
    this.scratch = scratch;
    extend(size);
  }

  public long size() {
    return size;
  }

  public long get(long index) {
    return segments[(int) (index >>> SHIFT)].get((int) index & MASK);
  }

  public void set(long index, long value) {
    segments[(int) (index >>> SHIFT)].put((int) index & MASK, value);
  }

  /** Adds to an element and returns its new value. */
  public long increase(long index, long amount) {
    long value = get(index) + amount;
    set(index, value);
    return value;
  }

  public void add(long value) {
    set(extend(1), value);
  }

  /** Appends {@code count} zeros and returns the index of the first. */
  public long extend(long count) {
    long first = size;
    size += count;
    while (size > (long) segmentCount << SHIFT) {
      addSegment();
    }
    return first;
  }

  private void addSegment() {
    if (segmentCount == segments.length) {
      segments = Arrays.copyOf(segments, 2 * segmentCount);
    }
    segments[segmentCount++] = scratch.take();
  }

  /** Gives the memory back for other tables to use. */
  @Override
  public void close() {
    for (int i = 0; i < segmentCount; i++) {
      scratch.giveBack(segments[i]);
    }
    segments = new LongBuffer[8];
    segmentCount = 0;
    size = 0;
  }
}
