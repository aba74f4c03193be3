package dev.tasklight.profile.internal.measure;

import dev.tasklight.trace.Step;
import dev.tasklight.trace.internal.format.EventWriter;
import java.util.Queue;

/** One thread's calls of one callback, or its copies, encodings or decodings for one input. */
final class StepTally extends SampledTally implements StepTimer {
  /** A step of this length gets a record of its own, so that a reader knows when it was. */
  private static final long SINGLE_NS = 100_000;

  /**
   * A slow call pays for measuring one later call for each so much of its time. So measuring goes
   * on while rare slow calls add up to more than it costs.
   */
  private static final long NS_PER_MEASURED_CALL = 250;

  private final Step step;
  private final EventWriter writer;
  private final long[] taken = new long[3];
  private long calls;
  private long bytes;
  private long beginNs;
  private long clockReadNs;
  private long beginTicks;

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
    } else {
      beginTicks = CoarseClock.ticks();
    }
    return this;
  }

  @Override
  public void end(long stepBytes) {
    if (!measuresNext() && !provedSlow()) {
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

  /** If a tick shows that a call that was to be skipped is slow, it is timed from that tick. */
  private boolean provedSlow() {
    long leastNs = CoarseClock.leastNsSince(beginTicks);
    if (leastNs < SLOW_NS) {
      return false;
    }
    beginNs = System.nanoTime() - leastNs;
    clockReadNs = 0;
    return true;
  }

  /** Returns whether the step was written by itself, and so belongs in no sum. */
  private boolean endMeasured(long stepBytes) {
    long endNs = System.nanoTime();
    long ns = endNs - beginNs;
    boolean single = ns >= SINGLE_NS;
    measureMore(ns >= SLOW_NS ? ns / NS_PER_MEASURED_CALL : 0);
    addMeasured(single ? 0 : Math.max(0, ns - clockReadNs), ns);
    if (single) {
      Subject subject = subject();
      writer.steps(endNs, step, subject.template(), subject.part(), 1, ns, stepBytes, true);
    }
    return single;
  }
}
