package dev.tasklight.profile.internal.measure;

import java.util.Queue;

/** One worker's waits for a core in the gaps between its tasks. */
final class GapTally extends Tally {
  private final long[] taken = new long[2];
  private long betweenNs;
  private long idleNs;

  GapTally(Queue<Tally> changes) {
    super(new Subject(GAPS, 0, 0), changes);
  }

  void add(long starvedNs, boolean idled) {
    if (starvedNs > 0) {
      betweenNs += idled ? 0 : starvedNs;
      idleNs += idled ? starvedNs : 0;
      changed();
    }
  }

  @Override
  long[] takeGains() {
    return gains(new long[] {betweenNs, idleNs}, taken);
  }
}
