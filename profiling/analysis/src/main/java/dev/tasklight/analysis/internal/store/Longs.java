package dev.tasklight.analysis.internal.store;

import java.util.Arrays;

/**
 * A growable array of longs that may be far larger than the heap. New elements are 0. One thread
 * may write it, or many may read it.
 *
 * <p>An element takes 4 bytes where it and its neighbours are small, or were {@linkplain #add
 * added} and are close to each other. So keep each kind of number in an array of its own.
 */
public final class Longs implements AutoCloseable {
  private static final int MASK = Segment.LENGTH - 1;

  /** The loops of a bulk copy take longer to set up than adding this many does. */
  private static final int FEW = 4;

  private final Scratch scratch;
  private Segment[] segments = new Segment[8];
  private int segmentCount;
  private long size;

  /** Whether the unused elements of the last segment are something other than 0. */
  private boolean lastHasBase;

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
    return segments[(int) (index >>> Segment.SHIFT)].get((int) index & MASK);
  }

  /** Copies {@code count} elements to the start of an array. */
  public void read(long from, long[] into, int count) {
    for (int done = 0; done < count; ) {
      int at = (int) (from + done) & MASK;
      int part = Math.min(count - done, Segment.LENGTH - at);
      segments[(int) ((from + done) >>> Segment.SHIFT)].read(at, into, done, part);
      done += part;
    }
  }

  public void set(long index, long value) {
    segments[(int) (index >>> Segment.SHIFT)].set((int) index & MASK, value);
  }

  /** Adds to an element and returns its new value. */
  public long increase(long index, long amount) {
    long value = get(index) + amount;
    set(index, value);
    return value;
  }

  public void add(long value) {
    if ((size & MASK) == 0) {
      addSegment(value);
    }
    segments[segmentCount - 1].set((int) size++ & MASK, value);
  }

  /** Appends a part of an array. */
  public void addAll(long[] values, int from, int count) {
    if (count <= FEW) {
      for (int i = 0; i < count; i++) {
        add(values[from + i]);
      }
      return;
    }
    for (int done = 0; done < count; ) {
      int at = (int) size & MASK;
      if (at == 0) {
        addSegment(values[from + done]);
      }
      int part = Math.min(count - done, Segment.LENGTH - at);
      segments[segmentCount - 1].write(at, values, from + done, part);
      done += part;
      size += part;
    }
  }

  /** Appends {@code count} zeros and returns the index of the first. */
  public long extend(long count) {
    long first = size;
    size += count;
    if (lastHasBase) {
      for (long at = first; at < Math.min(size, capacity()); at++) {
        set(at, 0);
      }
    }
    while (size > capacity()) {
      addSegment(0);
    }
    return first;
  }

  private long capacity() {
    return (long) segmentCount << Segment.SHIFT;
  }

  private void addSegment(long base) {
    if (segmentCount == segments.length) {
      segments = Arrays.copyOf(segments, 2 * segmentCount);
    }
    segments[segmentCount] = new Segment(scratch, base);
    segmentCount++;
    lastHasBase = base != 0;
  }

  /** Gives the memory back for other tables to use. */
  @Override
  public void close() {
    for (int i = 0; i < segmentCount; i++) {
      segments[i].giveBack();
    }
    segments = new Segment[8];
    segmentCount = 0;
    size = 0;
    lastHasBase = false;
  }
}
