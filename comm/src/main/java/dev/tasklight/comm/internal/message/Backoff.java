package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.transport.Affinity;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How one thread waits: it spins, then yields, then parks for a share of the time that it has
 * already waited, so that waking late costs little and waiting long costs no processor.
 */
public final class Backoff {
  private static final long SPIN_NS = 10_000;
  private static final int SPINS_PER_CLOCK_READ = 16;

  // A yield that takes between these two times has let another waiting thread run. A shorter one
  // ran nothing, and a longer one ran a thread that computes.
  private static final long SHORTEST_TURN_NS = 2_500;
  private static final long LONGEST_TURN_NS = 100_000;

  private final long yieldUntilNs;
  private final long leastParkNs;
  private final long longestParkNs;
  private final int parkShare;
  private boolean waiting;
  private long sinceNs;
  private long waitedNs;
  private int spinsLeft;

  /** Whether what this thread waits for probably needs its core, which spinning would withhold. */
  private boolean takingTurns;

  /** Null unless this is a worker, on a host that has a core for each. */
  private @Nullable SharedCore sharedCore;

  Backoff(long yieldUntilNs, long leastParkNs, long longestParkNs, int parkShare) {
    this.leastParkNs = leastParkNs;
    this.parkShare = parkShare;
    this.yieldUntilNs = yieldUntilNs;
    this.longestParkNs = longestParkNs;
  }

  void seekOwnCore() {
    sharedCore = new SharedCore();
  }

  public void reset() {
    waiting = false;
    spinsLeft = 0;
  }

  /** Whether it is between two looks at the clock, which are less than a microsecond apart. */
  public boolean isSpinning() {
    return spinsLeft > 0;
  }

  /** About the time now, which a thread that is spinning gets without reading the clock. */
  public long recentNs() {
    return isSpinning() ? sinceNs + waitedNs : System.nanoTime();
  }

  /** As of its last look at the clock. */
  public boolean hasWaited(long leastNs) {
    return waiting && waitedNs >= leastNs;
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
    if (spinsLeft > 0) {
      spinsLeft--;
      Thread.onSpinWait();
      return 0;
    }
    long nowNs = System.nanoTime();
    if (!waiting) {
      waiting = true;
      sinceNs = nowNs;
    }
    waitedNs = nowNs - sinceNs;
    if (waitedNs >= yieldUntilNs) {
      return Math.min(longestParkNs, Math.max(leastParkNs, waitedNs / parkShare));
    }
    if (waitedNs < SPIN_NS && !takingTurns) {
      spinsLeft = SPINS_PER_CLOCK_READ;
    } else {
      Thread.yield();
      long awayNs = System.nanoTime() - nowNs;
      takingTurns = awayNs > SHORTEST_TURN_NS && awayNs < LONGEST_TURN_NS;
      if (sharedCore != null
          && awayNs > SHORTEST_TURN_NS
          && sharedCore.noteLoss(nowNs, nowNs + awayNs)) {
        Affinity.moveToIdleCore();
      }
    }
    return 0;
  }
}
