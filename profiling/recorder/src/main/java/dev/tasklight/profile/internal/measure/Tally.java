package dev.tasklight.profile.internal.measure;

import java.util.Queue;

/**
 * One thread's running totals for one subject. Only that thread adds to them. {@link Sums} reads
 * them from another thread, without a lock, and remembers how much it has already written.
 */
abstract class Tally {
  /**
   * What is counted.
   *
   * @param what {@link #TASKS}, {@link #DROPPED_SENDS}, {@link #GAPS}, or the ordinal of a step
   * @param part the input of a step, or the id of the name of an output
   */
  record Subject(int what, int template, int part) {}

  static final int TASKS = -1;
  static final int DROPPED_SENDS = -2;
  static final int GAPS = -3;

  /** Whether {@link Sums} is going to look at this again, or else has to be told of a change. */
  volatile boolean watched;

  // The subject is spread over fields, since each lookup compares them.
  private final int what;
  private final int template;
  private final int part;
  private final Queue<Tally> changes;

  Tally(Subject subject, Queue<Tally> changes) {
    what = subject.what();
    template = subject.template();
    part = subject.part();
    this.changes = changes;
  }

  final boolean isOf(int someWhat, int someTemplate, int somePart) {
    return what == someWhat && template == someTemplate && part == somePart;
  }

  final Subject subject() {
    return new Subject(what, template, part);
  }

  /** Called by the owner after it has added something. */
  final void changed() {
    if (!watched) {
      watched = true;
      changes.add(this);
    }
  }

  /** Returns what each total has gained since the last call. */
  abstract long[] takeGains();

  /** Subtracts what was taken before from the totals, and notes the rest as taken. */
  static long[] gains(long[] totals, long[] taken) {
    for (int i = 0; i < totals.length; i++) {
      totals[i] -= taken[i];
      taken[i] += totals[i];
    }
    return totals;
  }
}
