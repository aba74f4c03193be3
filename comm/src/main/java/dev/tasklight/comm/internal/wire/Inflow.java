package dev.tasklight.comm.internal.wire;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * The pieces of a large message, which one thread may read while others still add to them. Holders
 * are counted for the whole, and whoever makes it is the first.
 */
public final class Inflow extends AbstractList<Segment> {
  /** How the reading thread waits for a piece. */
  @FunctionalInterface
  public interface Waiter {
    /** Returns when the condition holds, or when the message is no longer wanted. */
    void await(BooleanSupplier condition);
  }

  final long length;

  /** Only the reading thread uses this. */
  Waiter waiter = condition -> {};

  private final List<Segment> pieces = new ArrayList<>();
  private volatile int count;
  private volatile long missingBytes;
  private volatile boolean abandoned;
  private int holders = 1;

  public Inflow(long length) {
    this.length = length;
    missingBytes = length;
  }

  public long missingBytes() {
    return missingBytes;
  }

  /** Adds the next piece, and takes over the caller's hold on it. */
  public synchronized void append(Segment piece) {
    pieces.add(piece);
    count = pieces.size();
    missingBytes = missingBytes - piece.length();
  }

  /** Declares that the rest will never come, and lets go of the maker's hold. */
  public void abandon() {
    abandoned = true;
    release();
  }

  /** Waits for the piece if it has not yet come. */
  @Override
  public Segment get(int index) {
    if (index >= count) {
      waiter.await(() -> index < count || abandoned);
    }
    synchronized (this) {
      if (index >= pieces.size()) {
        throw new IllegalStateException("the rest of a large message has not arrived");
      }
      return pieces.get(index);
    }
  }

  /** The number of pieces so far. */
  @Override
  public int size() {
    return count;
  }

  synchronized void retain() {
    holders++;
  }

  public synchronized void release() {
    if (--holders == 0) {
      pieces.forEach(Segment::release);
    }
  }
}
