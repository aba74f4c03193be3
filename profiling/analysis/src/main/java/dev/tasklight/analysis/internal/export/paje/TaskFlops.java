package dev.tasklight.analysis.internal.export.paje;

import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;

/** The pass that notes each task's {@code flops}, which the trace tells only at the task's end. */
final class TaskFlops implements TraceVisitor {
  private final Longs inOrderOfBegin;
  private final long[] running;
  private long next;

  TaskFlops(Trace trace, Scratch scratch) {
    inOrderOfBegin = new Longs(scratch);
    running = new long[trace.threads().size()];
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    running[thread.index()] = inOrderOfBegin.extend(1);
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    for (int i = 0; i < task.counterCount(); i++) {
      if (task.counter(i).name().equals("flops")) {
        inOrderOfBegin.increase(running[thread.index()], task.counterDelta(i));
      }
    }
  }

  /** On a second read, call this as each task begins. */
  long next() {
    return inOrderOfBegin.get(next++);
  }
}
