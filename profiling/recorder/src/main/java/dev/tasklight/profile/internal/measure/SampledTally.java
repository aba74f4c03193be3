package dev.tasklight.profile.internal.measure;

import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A tally of something that costs too much to measure at every quick call. It measures every call
 * until many in a row were quick, and then only one in many, until it meets a slow one again.
 *
 * <p>A call that is skipped counts as much as the last one measured, which was quick. So a slow
 * call is never multiplied, and the subclasses have to notice the rare ones by other means.
 */
abstract class SampledTally extends Tally {
  /** Measuring a call of this length adds about 5% to it. */
  static final long SLOW_NS = 2_000;

  private static final int QUICK_CALLS_IN_A_ROW = 256;
  private static final int MOST_SKIPPED = 256;
  private static final int MOST_MEASURED = 1 << 18;

  /** The sum of what was measured, and of the estimates for the calls that were skipped. */
  long amount;

  private long lastAmount;
  private long toMeasure = QUICK_CALLS_IN_A_ROW;
  private int toSkip;

  SampledTally(Subject subject, Queue<Tally> changes) {
    super(subject, changes);
  }

  final boolean measuresNext() {
    return toSkip == 0;
  }

  /** Returns the estimate that it added. */
  final long addSkipped() {
    addSkipped(lastAmount);
    return lastAmount;
  }

  /** For a skipped call whose amount is known after all. It stands for no other call. */
  final void addSkipped(long known) {
    toSkip--;
    amount += known;
  }

  /** Has so many more of the coming calls measured, up to a limit. */
  final void measureMore(long calls) {
    toMeasure = Math.min(MOST_MEASURED, toMeasure + calls);
  }

  final void addMeasured(long measured, long durationNs) {
    amount += measured;
    lastAmount = measured;
    toMeasure = Math.max(toMeasure - 1, durationNs >= SLOW_NS ? QUICK_CALLS_IN_A_ROW : 0);
    // A random number, so that calls which repeat in a pattern are sampled fairly.
    toSkip = toMeasure > 0 ? 0 : ThreadLocalRandom.current().nextInt(MOST_SKIPPED);
  }
}
