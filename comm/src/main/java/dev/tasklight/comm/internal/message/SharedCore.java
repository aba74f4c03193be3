package dev.tasklight.comm.internal.message;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Notices, from how long its yields take, that a worker keeps losing its core to another thread.
 *
 * <p>A kernel may wake two workers on one core, and leave them there for a second while another
 * core idles: each yields to the other, so neither seems to be waiting. Every message then costs a
 * context switch, which is several times the rest of a hop.
 */
final class SharedCore {
  private static final int FEWEST_LOSSES = 3;
  private static final int MOST_LOSSES = 512;

  /** The core counts as shared while others have at least a third of its time. */
  private static final int LOST_SHARE = 3;

  private long sinceNs;
  private long lostNs;
  private int losses;
  private int lossesNeeded = FEWEST_LOSSES;

  /** Notes a yield that let another thread run. Returns whether it is time to look for a core. */
  boolean noteLoss(long beginNs, long endNs) {
    if (lostNs == 0 || endNs - sinceNs > LOST_SHARE * (lostNs + endNs - beginNs)) {
      sinceNs = beginNs;
      lostNs = 0;
      losses = 0;
      lossesNeeded = FEWEST_LOSSES;
    }
    lostNs += endNs - beginNs;
    // The other thread may be a worker that sees the same. Chance keeps both from leaving at once.
    if (++losses < lossesNeeded || ThreadLocalRandom.current().nextBoolean()) {
      return false;
    }
    losses = 0;
    lossesNeeded = Math.min(MOST_LOSSES, 2 * lossesNeeded);
    return true;
  }
}
