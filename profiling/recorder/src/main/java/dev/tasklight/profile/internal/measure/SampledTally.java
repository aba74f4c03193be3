package dev.tasklight.profile.internal.measure;

import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A tally of something that costs too much to measure at every quick call. It measures every call
 * until many in a row were quick, and then only one in many, until it meets a slow one again.
 *
 * <p>A call that is skipped counts as much as the last one measured, which was quick. So a rare
 * slow call can be missed, but is never multiplied.
 */
abstract class SampledTally extends Tally {
  /** Measuring a call of this length adds about 5% to it. */
  private static final long SLOW_NS = 2_000;

  private static final int QUICK_CALLS_IN_A_ROW = 256;
  private static final int MOST_SKIPPED = 256;

  /** The sum of what was measured, and of the estimates for the calls that were skipped. */
  long amount;

  private long lastAmount;
  private int quickCalls;
  private int toSkip;

  SampledTally(Subject subject, Queue<Tally> changes) {
    super(subject, changes);
  }

  final boolean measuresNext() {
    return toSkip == 0;
  }

  final void addSkipped() {
    toSkip--;
    amount += lastAmount;
  }

  final void addMeasured(long measured, long durationNs) {
    amount += measured;
    lastAmount = measured;
    quickCalls = durationNs >= SLOW_NS ? 0 : Math.min(QUICK_CALLS_IN_A_ROW, quickCalls + 1);
    // A random number, so that calls which repeat in a pattern are sampled fairly.
    toSkip =
        quickCalls < QUICK_CALLS_IN_A_ROW ? 0 : ThreadLocalRandom.current().nextInt(MOST_SKIPPED);
  }
}
