package dev.tasklight.profile.internal.measure;

import dev.tasklight.trace.internal.format.EventWriter;
import java.util.Queue;

/** The meter of a thread that runs tasks. It must be made on that thread. */
public final class WorkerMeter extends ThreadMeter {
  static final int NO_TASK = -1;

  final Thread thread = Thread.currentThread();
  final String threadId = OtherThreadsMeter.currentId();
  final WorkerClocks clocks;

  /** The template of the running task. The ticker may see it a moment late. */
  int running = NO_TASK;

  private long beginNs;
  private long allocatedBytes;

  WorkerMeter(Queue<Tally> changes, EventWriter writer) {
    super(changes, writer);
    clocks = new WorkerClocks(new GapTally(changes));
  }

  public void idleBegin(long nowNs) {
    clocks.idleBegin(nowNs);
  }

  /** Returns the time at which a task may begin, which is later if clocks had to be read. */
  public long beforeTask(long nowNs) {
    beginNs = clocks.beforeTask(nowNs);
    if (beginNs != nowNs) {
      allocatedBytes = Jvm.THREADS.getCurrentThreadAllocatedBytes();
    }
    return beginNs;
  }

  public void taskBegin(int template) {
    if (tallyOf(template).measuresNext()) {
      allocatedBytes = Jvm.THREADS.getCurrentThreadAllocatedBytes();
    }
    running = template;
  }

  public void taskEnd(long endNs) {
    int template = running;
    running = NO_TASK;
    TaskTally tally = tallyOf(template);
    long ns = endNs - beginNs;
    // A long task among quick ones is measured after all. The bytes of the few quick tasks since
    // the last reading then count as its own.
    if (tally.measuresNext() || ns >= WorkerClocks.LONG_NS) {
      long before = allocatedBytes;
      allocatedBytes = Jvm.THREADS.getCurrentThreadAllocatedBytes();
      tally.addMeasured(Math.max(0, allocatedBytes - before), ns);
    } else {
      tally.addSkipped();
    }
    clocks.afterTask(tally, ns, endNs);
    tally.addTask(ns);
  }

  private TaskTally tallyOf(int template) {
    return (TaskTally) tally(Tally.TASKS, template, 0);
  }
}
