package dev.tasklight.internal.route;

import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.Junction;
import dev.tasklight.internal.route.Staging.Manner;
import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Fault;
import dev.tasklight.internal.task.Link;
import dev.tasklight.internal.task.Ownership;
import dev.tasklight.internal.task.RunStatus;
import dev.tasklight.internal.task.TaskProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An asynchronous task, from the call of its body until its stage has completed.
 *
 * <p>The program's callbacks run on threads that are not ours, and must never wait for the network.
 * So they only add sends to a list here, under this object's lock. A flush or the completion queues
 * this object as a job, and a worker then takes a <em>turn</em>: it moves the sends to the {@link
 * Activation} and routes them as usual. Only one worker has a turn at a time, and the body runs in
 * the first.
 */
public final class OpenTask extends Job implements TaskProxy {
  /** What an open task needs from its run. */
  public interface Runner {
    /** Takes a later turn, and returns a task that became ready and has not been submitted. */
    @Nullable Job resume(OpenTask open, TaskWorker worker);

    /** Fails the run from any thread, for an error that a future might swallow. */
    void report(OpenTask open, RuntimeException error);
  }

  /**
   * What a turn has to do.
   *
   * @param hasSends whether it moved any sends to the task
   * @param sinceNs when the flush or the completion happened
   */
  public record Turn(
      boolean hasSends, boolean completed, @Nullable Throwable failure, long sinceNs) {}

  public final Activation task;

  private final Runner runner;
  private final RunStatus status;
  private final Scheduler scheduler;
  private final @Nullable MutationCheck check;

  // What the worker holds during a turn, kept here between turns.
  private long traceId;
  private @Nullable FinishCounts finishes;
  private boolean hasLentValues;
  private long suspendedNs;

  // The rest is guarded by this object's lock.
  private final List<Activation> sends = new ArrayList<>(2);
  private final List<Junction> dropped = new ArrayList<>(0);
  private int flushed;
  private boolean completed;
  private @Nullable Throwable failure;
  private long eventNs;
  private boolean closed;

  /** Whether a worker has a turn, or this job is queued for one. */
  private boolean attended = true;

  /** Opens a task whose body the worker is about to call. */
  public OpenTask(Activation task, TaskWorker worker, RunStatus status, Runner runner) {
    this.task = task;
    this.runner = runner;
    this.status = status;
    scheduler = worker.scheduler;
    check = worker.check;
    // A turn is short, and frees the task's values and its place under a limit.
    priority = Long.MAX_VALUE;
  }

  /** Keeps the task open until the stage that its body returned has completed. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback gets the stage's failure.
  public void await(@Nullable CompletionStage<?> stage) {
    Objects.requireNonNull(stage, "its asynchronous body returned null instead of a stage")
        .whenComplete((result, thrown) -> complete(thrown));
  }

  @Override
  public @Nullable Object input(InputSpec input) {
    synchronized (this) {
      if (isOpen() && input.template == task.template.spec) {
        return task.value(input.index);
      }
    }
    throw refusal("read " + input);
  }

  /** Adds a send for each target of the edge, which {@code sendTo} makes. */
  void stage(Junction edge, Manner manner, Function<Link, Activation> sendTo) {
    synchronized (this) {
      if (isOpen() && edge.sender == task.template.spec) {
        Link[] links = task.template.outlets[edge.index];
        if (links.length == 0) {
          dropped.add(edge);
        }
        for (Link link : links) {
          sends.add(handOver(sendTo.apply(link), manner));
        }
        return;
      }
    }
    throw refusal("send on " + edge);
  }

  @Override
  public void flush() {
    try {
      if (!markFlushed()) {
        throw refusal("flush");
      }
    } catch (Fault changedValue) {
      runner.report(this, changedValue);
      throw refusal("flush");
    }
    if (Scheduler.WorkerThread.currentWorker() instanceof TaskWorker worker
        && worker.job() == task
        && task.running) {
      takeTurn(worker); // The body has this turn, so it flushes as any body does.
      task.flush();
    } else {
      wake();
    }
  }

  /** Queues a turn, unless a worker is going to look at this task anyway. */
  public synchronized void wake() {
    if (!attended && !closed) {
      attended = true;
      scheduler.submit(this);
    }
  }

  /** Moves the sends that may leave now to the task, for the worker that has the turn to route. */
  public synchronized Turn takeTurn(TaskWorker worker) {
    List<Activation> leaving = sends.subList(0, completed ? sends.size() : flushed);
    Turn turn = new Turn(!leaving.isEmpty(), completed, failure, eventNs);
    leaving.forEach(task::stage);
    leaving.clear();
    dropped.forEach(edge -> worker.recorder.droppedSend(task.template.recorded, edge.name));
    dropped.clear();
    flushed = 0;
    worker.needsGrouping = true;
    return turn;
  }

  /** Ends a turn of a task that stays open. */
  public synchronized void suspend(TaskWorker worker) {
    traceId = worker.taskId;
    finishes = worker.finishes;
    hasLentValues = worker.hasLentValues;
    suspendedNs = System.nanoTime();
    attended = false;
    if (completed || flushed > 0 || status.hasEnded()) {
      wake();
    }
  }

  /** Whether it waits for its stage, and not for a worker or for its body to return. */
  public synchronized boolean isWaiting() {
    return !attended;
  }

  /** Refuses all further calls, and lets go of the task's values. */
  public synchronized void close() {
    closed = true;
    sends.clear();
    task.takeStaged();
    task.retire();
  }

  @Override
  protected @Nullable Job run(Worker on) {
    TaskWorker worker = (TaskWorker) on;
    worker.taskId = traceId;
    worker.check = check;
    worker.finishes = finishes;
    worker.hasLentValues = hasLentValues;
    if (check != null) {
      check.discount(System.nanoTime() - suspendedNs);
    }
    return runner.resume(this, worker);
  }

  @Override
  public String toString() {
    return task.toString();
  }

  private boolean isOpen() {
    return !completed && !closed && !status.hasEnded();
  }

  private Activation handOver(Activation send, Manner manner) {
    if (Staging.carriesObject(send)) {
      send.grouped = !send.inlet.scalar || manner == Manner.BROADCAST;
      if (manner == Manner.SHARE) {
        send.value0 = Ownership.copy(send, send.carried());
        send.owned = true;
      } else if (check != null) {
        check.noteSent(send);
      }
    }
    return send;
  }

  private synchronized boolean markFlushed() {
    if (!isOpen()) {
      return false;
    } else if (check != null) {
      check.verifyStaged();
    }
    flushed = sends.size();
    eventNs = System.nanoTime();
    return true;
  }

  private synchronized void complete(@Nullable Throwable thrown) {
    completed = true;
    boolean wrapped = thrown instanceof CompletionException && thrown.getCause() != null;
    failure = thrown != null && wrapped ? thrown.getCause() : thrown;
    eventNs = System.nanoTime();
    wake();
  }

  /**
   * Explains a refused call. After a stage that succeeded, nothing waits for the callback that made
   * the call, so its exception would be lost and the run is failed here.
   */
  private IllegalStateException refusal(String action) {
    boolean late;
    String reason;
    synchronized (this) {
      late = completed && failure == null;
      if (late) {
        reason = "its stage has completed; return a stage that includes this callback";
      } else if (status.hasEnded()) {
        reason = "the run of graph '" + status.graphName + "' has ended";
      } else {
        reason = isOpen() ? "that belongs to another template" : "it has failed";
      }
    }
    var refusal = new IllegalStateException(task + " cannot " + action + ": " + reason);
    if (late) {
      runner.report(this, refusal);
    }
    return refusal;
  }
}
