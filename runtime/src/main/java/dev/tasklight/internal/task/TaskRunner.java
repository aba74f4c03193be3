package dev.tasklight.internal.task;

import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.trace.InputKind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs one task: records its begin, calls the body, records its end, and routes what it sent. */
final class TaskRunner {
  private TaskRunner() {}

  /** Returns the best task that this one made ready, which inherits its unit of work. */
  static @Nullable Instance run(Instance task, Worker worker) {
    LiveGraph graph = task.node.graph;
    Instance successor = null;
    worker.enter(graph);
    if (graph.hasEnded()) {
      worker.leave();
    } else {
      try {
        successor = runAndRoute(task, worker);
      } catch (Throwable e) {
        task.takeStaged();
        graph.fail(worker, task, e);
      }
    }
    task.retire();
    if (successor == null) {
      graph.tally.close(worker);
    }
    return successor;
  }

  static void flush(Instance task, Worker worker) {
    LiveGraph graph = task.node.graph;
    try {
      if (task.rest != null && task.rest.audit != null) {
        task.rest.audit.verifyStaged();
      }
      long queuedBefore = worker.queuedJobs();
      // Nothing moves, since the body may go on to read a flushed value or to send it again.
      Instance best = Router.route(task, worker, worker.recorder.flush(worker.taskId()), false);
      if (best != null) {
        graph.submit(best, worker);
      }
      Backlog.packIfLong(graph, worker, queuedBefore);
    } catch (RuntimeException | Error e) {
      graph.fail(worker, task, e); // Here, since the body might catch it.
    }
    graph.services.messenger().flush(worker);
    graph.checkRunning(); // Ends a generator whose run has failed.
  }

  private static @Nullable Instance runAndRoute(Instance task, Worker worker) throws Exception {
    Node node = task.node;
    if (node.hasMutableInputs) {
      Sealed.openInputs(task);
    }
    Audit audit = node.audits != null && node.audits.picksNext() ? Audit.begin(task) : null;
    long id = runBody(task, worker);
    node.graph.tally.countRun(worker);
    if (audit != null) {
      audit.end();
    }
    if (node.limit != null) {
      node.limit.leave(worker, id);
    }
    return Router.route(task, worker, id, true);
  }

  private static long runBody(Instance task, Worker worker) throws Exception {
    Node node = task.node;
    ThreadRecorder recorder = worker.recorder;
    long id = recorder.taskOpen(node.recorded, task.priority);
    boolean recorded = Source.isRecorded(id);
    if (recorded) {
      recordBegin(task, recorder);
    }
    worker.setTaskId(id);
    task.worker = worker;
    boolean failed = true;
    try {
      // The body may change the arrays of the key that it gets, as to make the next key.
      Object key = node.keyType.snapshot(task.key);
      Objects.requireNonNull(node.spec.body).run(key, task.bits, task);
      failed = false;
    } finally {
      task.worker = null;
      Thread.interrupted(); // A flag that the body leaves set must not hit the next one.
      if (recorded) {
        recorder.taskEnd(failed);
      }
    }
    return id;
  }

  private static void recordBegin(Instance task, ThreadRecorder recorder) {
    task.node.keyType.record(task.key, task.bits, recorder);
    for (Inlet inlet : task.node.inlets) {
      if (inlet.kind == InputKind.GATHERS && task.value(inlet.index) instanceof Gathering slots) {
        recorder.gatheredInputs(slots.sources);
      } else {
        recorder.input(task.source(inlet.index));
      }
    }
    recorder.taskBegin(task.rest == null ? Source.NONE : task.rest.cause);
  }
}
