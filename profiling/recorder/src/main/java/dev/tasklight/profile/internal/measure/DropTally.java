package dev.tasklight.profile.internal.measure;

import java.util.Queue;

/** One thread's sends to one output that feeds no input. */
final class DropTally extends Tally {
  private final long[] taken = new long[1];
  private long sends;

  DropTally(Subject subject, Queue<Tally> changes) {
    super(subject, changes);
  }

  void add() {
    sends++;
    changed();
  }

  @Override
  long[] takeGains() {
    return gains(new long[] {sends}, taken);
  }
}
