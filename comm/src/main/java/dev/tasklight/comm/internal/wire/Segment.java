package dev.tasklight.comm.internal.wire;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of an array that nobody changes while it has a holder, so that peers and threads can
 * share it. Holders are counted, and whoever makes it is the first. A missing release is harmless:
 * the array then goes to the collector and not back to the pool.
 */
public final class Segment {
  private final byte[] bytes;
  private final int length;
  private final @Nullable SegmentPool pool;
  private final AtomicInteger holders = new AtomicInteger(1);

  public Segment(byte[] bytes, int length) {
    this(bytes, length, null);
  }

  Segment(byte[] bytes, int length, @Nullable SegmentPool pool) {
    this.bytes = bytes;
    this.length = length;
    this.pool = pool;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return length;
  }

  /** Adds a holder. Only a holder may. */
  void retain() {
    holders.incrementAndGet();
  }

  /** Lets go. The last holder to do so hands the array back for reuse. */
  public void release() {
    if (holders.decrementAndGet() == 0 && pool != null) {
      pool.give(bytes);
    }
  }
}
