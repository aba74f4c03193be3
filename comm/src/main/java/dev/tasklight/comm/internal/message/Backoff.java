package dev.tasklight.comm.internal.message;

import java.util.concurrent.locks.LockSupport;

/**
 * How one thread waits: it spins, then yields, then parks for a share of the time that it has
 * already waited, so that waking late costs little and waiting long costs no processor.
 */
public final class Backoff {
  private static final long SPIN_NS = 10_000;

  private final long yieldUntilNs;
  private final long leastParkNs;
  private final long longestParkNs;
  private final int parkShare;
  private boolean waiting;
  private long sinceNs;

  Backoff(long yieldUntilNs, long leastParkNs, long longestParkNs, int parkShare) {
    this.leastParkNs = leastParkNs;
    this.parkShare = parkShare;
    this.yieldUntilNs = yieldUntilNs;
    this.longestParkNs = longestParkNs;
  }

  public void reset() {
    waiting = false;
  }

  public void idle() {
    long parkNs = spinOrYield();
    if (parkNs > 0) {
      LockSupport.parkNanos(parkNs);
    }
  }

  /** Spins or yields once and returns 0, or returns for how long it is time to park. */
  @SuppressWarnings("ThreadPriorityCheck") // With more ranks than cores, a peer needs this core.
  public long spinOrYield() {
    long nowNs = System.nanoTime();
    if (!waiting) {
      waiting = true;
      sinceNs = nowNs;
    }
    long waitedNs = nowNs - sinceNs;
    if (waitedNs >= yieldUntilNs) {
      return Math.min(longestParkNs, Math.max(leastParkNs, waitedNs / parkShare));
    }
    if (waitedNs < SPIN_NS) {
      Thread.onSpinWait();
    } else {
      Thread.yield();
    }
    return 0;
  }
}
