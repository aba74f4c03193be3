package dev.tasklight.profile.internal.measure;

import dev.tasklight.trace.Step;
import dev.tasklight.trace.internal.format.EventWriter;
import java.util.Queue;

/** One thread's calls of one callback, or its copies, encodings or decodings for one input. */
final class StepTally extends SampledTally implements StepTimer {
  /** A step of this length gets a record of its own, so that a reader knows when it was. */
  private static final long SINGLE_NS = 100_000;

  private final Step step;
  private final EventWriter writer;
  private final long[] taken = new long[3];
  private long calls;
  private long bytes;
  private long beginNs;
  private long clockReadNs;

  StepTally(Step step, Subject subject, Queue<Tally> changes, EventWriter writer) {
    super(subject, changes);
    this.step = step;
    this.writer = writer;
  }

  StepTally begin() {
    if (measuresNext()) {
      // Reading the clock takes longer than a quick step, so its own time is subtracted.
      long beforeNs = System.nanoTime();
      beginNs = System.nanoTime();
      clockReadNs = beginNs - beforeNs;
    }
    return this;
  }

  @Override
  public void end(long stepBytes) {
    if (!measuresNext()) {
      addSkipped();
    } else if (endMeasured(stepBytes)) {
      return;
    }
    bytes += stepBytes;
    calls++;
    changed();
  }

  @Override
  public boolean isOn() {
    return true;
  }

  @Override
  long[] takeGains() {
    return gains(new long[] {calls, amount, bytes}, taken);
  }

  /** Returns whether the step was written by itself, and so belongs in no sum. */
  private boolean endMeasured(long stepBytes) {
    long endNs = System.nanoTime();
    long ns = endNs - beginNs;
    boolean single = ns >= SINGLE_NS;
    addMeasured(single ? 0 : Math.max(0, ns - clockReadNs), ns);
    if (single) {
      Subject subject = subject();
      writer.steps(endNs, step, subject.template(), subject.part(), 1, ns, stepBytes, true);
    }
    return single;
  }
}
