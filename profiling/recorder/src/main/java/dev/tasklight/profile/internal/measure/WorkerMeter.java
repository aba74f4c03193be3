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
  private long lastEndNs;

  /** The thread's allocated bytes at the last reading, and the estimates for its tasks since. */
  private long countedBytes;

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
    if (beginNs - lastEndNs >= SampledTally.SLOW_NS) {
      // What the runtime allocated in a long gap, as for copies, must not go to a later task.
      readNewBytes();
    }
    return beginNs;
  }

  public void taskBegin(int template) {
    if (tallyOf(template).measuresNext()) {
      readNewBytes();
    }
    running = template;
  }

  public void taskEnd(long endNs) {
    int template = running;
    running = NO_TASK;
    TaskTally tally = tallyOf(template);
    long ns = endNs - beginNs;
    lastEndNs = endNs;
    if (tally.measuresNext()) {
      tally.addMeasured(readNewBytes(), ns);
    } else if (ns >= SampledTally.SLOW_NS) {
      // A rare slow task among quick ones may be the one that allocates.
      tally.addSkipped(readNewBytes());
    } else {
      countedBytes += tally.addSkipped();
    }
    clocks.afterTask(tally, ns, endNs);
    tally.addTask(ns);
  }

  private long readNewBytes() {
    long before = countedBytes;
    countedBytes = Jvm.THREADS.getCurrentThreadAllocatedBytes();
    return Math.max(0, countedBytes - before);
  }

  private TaskTally tallyOf(int template) {
    return (TaskTally) tally(Tally.TASKS, template, 0);
  }
}
