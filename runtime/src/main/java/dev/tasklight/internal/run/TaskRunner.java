package dev.tasklight.internal.run;

import dev.tasklight.Task;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.internal.match.Admission;
import dev.tasklight.internal.match.GatherState;
import dev.tasklight.internal.match.PackedReady;
import dev.tasklight.internal.match.SealedValue;
import dev.tasklight.internal.route.MutationCheck;
import dev.tasklight.internal.route.Router;
import dev.tasklight.internal.route.TaskWorker;
import dev.tasklight.internal.route.Throttle;
import dev.tasklight.internal.schedule.WorkCounter;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.Ownership;
import dev.tasklight.internal.task.RunStatus;
import dev.tasklight.internal.task.TemplateState;
import dev.tasklight.internal.task.Topology;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.trace.InputKind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs one task: records its begin, calls the body, records its end, and routes what it sent. */
final class TaskRunner implements Activation.Runner {
  private final Topology topology;
  private final RunStatus status;
  private final WorkCounter work;
  private final Admission admission;
  private final Router router;
  private final Throttle throttle;
  private final Messenger messenger;
  private final boolean hasOrderedGates;

  TaskRunner(
      Topology topology,
      RunStatus status,
      Admission admission,
      Router router,
      Throttle throttle,
      Messenger messenger) {
    this.topology = topology;
    this.status = status;
    this.work = status.work;
    this.admission = admission;
    this.router = router;
    this.throttle = throttle;
    this.messenger = messenger;
    hasOrderedGates = topology.spec.gates.stream().anyMatch(gate -> gate.ordered);
  }

  /** Returns the best task that this one made ready, which inherits its unit of work. */
  @Override
  public @Nullable Activation run(Activation task, Worker on) {
    TaskWorker worker = (TaskWorker) on;
    if (!mayStart(task, worker)) {
      return null;
    }
    Activation successor = null;
    status.awaitRelease();
    worker.enter(work);
    if (status.hasEnded()) {
      worker.leave();
    } else {
      try {
        if (task.template.handlesMutables) {
          prepare(task, worker);
        }
        successor = finish(task, worker, runBody(task, task, worker));
      } catch (Throwable e) {
        task.takeStaged();
        status.fail(worker, task, e);
      }
    }
    task.retire();
    worker.reset();
    if (successor == null) {
      work.close(worker);
    }
    return successor;
  }

  @Override
  public void flush(Activation task) {
    TaskWorker worker = TaskWorker.inBodyOf(task, "flush");
    try {
      if (worker.check != null) {
        worker.check.verifyStaged();
      }
      deliver(task, worker, worker.recorder.flush(worker.taskId));
    } catch (RuntimeException | Error e) {
      status.fail(worker, task, e); // Not thrown, since the body might catch it.
    }
    status.awaitRelease();
    status.checkRunning(); // Ends a generator whose run has failed.
  }

  /** Delivers the staged sends of a task that has not ended. A failure ends the run. */
  void deliver(Activation task, TaskWorker worker, long source) {
    try {
      long queuedBefore = worker.queuedJobs();
      // Nothing moves, since the body may go on to read a flushed value or to send it again.
      Activation best = router.route(task, worker, source, false);
      if (best != null) {
        work.submit(best, worker);
      }
      throttle.noteSends(task.template, worker);
      admission.advance(null, worker, source);
      PackedReady.packIfLong(topology, status, worker, queuedBefore);
    } catch (RuntimeException | Error e) {
      status.fail(worker, task, e);
    }
    messenger.flush(worker);
  }

  /** Takes a task off the rank's budget, or sets it aside for lack of credit and returns false. */
  boolean mayStart(Activation task, Worker worker) {
    if (throttle.holds(task, worker)) {
      return false;
    }
    work.discharge(task, worker);
    return true;
  }

  /** Verifies the sealed inputs of a task whose body is about to run, and may start a check. */
  static void prepare(Activation task, TaskWorker worker) {
    TemplateState template = task.template;
    if (template.hasMutableInputs && SealedValue.mayBeAmongInputs(task)) {
      SealedValue.openInputs(task);
    }
    if (template.sampler != null && template.sampler.picksNext(worker.nextRandom())) {
      worker.check = MutationCheck.begin(task);
    }
    if (template.takesCollections) {
      Ownership.makeInputsChangeable(task);
    }
  }

  /** Routes what an ended task has sent, and returns the best task that this made ready. */
  @Nullable Activation finish(Activation task, TaskWorker worker, long id) {
    TemplateState template = task.template;
    work.countRun(worker);
    if (worker.check != null) {
      worker.check.end();
    }
    if (template.limited) {
      admission.leave(template, worker, id);
    }
    Activation successor = router.route(task, worker, id, true);
    throttle.noteSends(template, worker);
    if (hasOrderedGates) {
      admission.advance(template, worker, id);
    }
    return successor;
  }

  /** Calls the body with {@code handle} as its task, and returns the id that the trace gave it. */
  static long runBody(Activation task, Task handle, TaskWorker worker) throws Exception {
    TemplateState template = task.template;
    ThreadRecorder recorder = worker.recorder;
    long id = recorder.taskOpen(template.recorded, task.priority);
    boolean recorded = Source.isRecorded(id);
    if (recorded) {
      recordBegin(task, recorder);
    }
    worker.taskId = id;
    task.running = true;
    boolean failed = true;
    try {
      // The body may change the arrays of the key that it gets, say to make the next key.
      Object key = template.keyType.snapshot(task.key);
      Objects.requireNonNull(template.spec.body).run(key, task.bits, handle);
      failed = false;
    } finally {
      task.running = false;
      Thread.interrupted(); // A flag that the body leaves set must not hit the next one.
      if (recorded) {
        recorder.taskEnd(failed);
      }
    }
    return id;
  }

  private static void recordBegin(Activation task, ThreadRecorder recorder) {
    task.template.keyType.record(task.key, task.bits, recorder);
    for (Inlet inlet : task.template.inlets) {
      if (inlet.kind == InputKind.GATHERS && task.value(inlet.index) instanceof GatherState slots) {
        recorder.gatheredInputs(slots.sources);
      } else {
        recorder.input(task.source(inlet.index));
      }
    }
    Activation.Extras extras = task.extras;
    recorder.taskBegin(extras == null ? Source.NONE : extras.cause);
    if (extras != null && extras.heldSinceNs != 0) {
      recorder.limitWait(extras.heldSinceNs, extras.causeBeforeLimit);
    }
  }
}
