package dev.tasklight.internal.run;

import dev.tasklight.internal.route.OpenTask;
import dev.tasklight.internal.route.TaskWorker;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.RunStatus;
import dev.tasklight.trace.internal.support.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Runs the asynchronous tasks of one graph, a turn at a time, and knows which are open. An open
 * task keeps its unit of work, so a fence waits for it.
 */
final class AsyncRunner implements Activation.Runner, OpenTask.Runner {
  private static final long REPORTED = Long.MIN_VALUE;

  private final TaskRunner runner;
  private final RunStatus status;
  private final ThreadContexts contexts;
  private final AtomicBoolean warned = new AtomicBoolean();

  /** When each open task began, oldest first; or {@link #REPORTED} once the watchdog knows it. */
  private final Map<OpenTask, Long> openSinceNs = new LinkedHashMap<>();

  AsyncRunner(TaskRunner runner, RunStatus status, ThreadContexts contexts) {
    this.runner = runner;
    this.status = status;
    this.contexts = contexts;
  }

  @Override
  public @Nullable Activation run(Activation task, Worker on) {
    TaskWorker worker = (TaskWorker) on;
    if (!runner.mayStart(task, worker)) {
      return null;
    }
    OpenTask open = null;
    try {
      if (enter(worker)) {
        TaskRunner.prepare(task, worker);
        open = new OpenTask(task, worker, status, this);
        synchronized (this) {
          openSinceNs.put(open, System.nanoTime());
        }
        TaskRunner.runBody(task, open, worker);
        return takeTurn(open, worker, false);
      }
    } catch (Throwable e) {
      status.fail(worker, task, e);
    }
    if (open == null) {
      task.retire();
    }
    return close(open, worker, null);
  }

  @Override
  public @Nullable Activation resume(OpenTask open, TaskWorker worker) {
    try {
      if (enter(worker)) {
        return takeTurn(open, worker, true);
      }
    } catch (Throwable e) {
      status.fail(worker, open, e);
    }
    return close(open, worker, null);
  }

  @Override
  public void flush(Activation task) {
    runner.flush(task);
  }

  @Override
  public void report(OpenTask open, RuntimeException error) {
    if (!status.hasEnded()) {
      status.fail(contexts.own(), open, error);
    } else if (warned.compareAndSet(false, true)) { // No fence is left to throw it.
      Log.warn("after the run of graph '" + status.graphName + "', " + error.getMessage());
    }
  }

  synchronized boolean hasOpenTasks() {
    return !openSinceNs.isEmpty();
  }

  /** Gives each open task of an ended run a last turn, which drops it. Its stage is left alone. */
  void dropOpenTasks() {
    List<OpenTask> all;
    synchronized (this) {
      all = openSinceNs.isEmpty() ? List.of() : List.copyOf(openSinceNs.keySet());
    }
    all.forEach(OpenTask::wake);
  }

  /** Returns the tasks whose stages are overdue, oldest first, and each of them only once. */
  synchronized List<OpenTask> takeOverdue(Duration timeout) {
    List<OpenTask> overdue = new ArrayList<>();
    long nowNs = System.nanoTime();
    for (Map.Entry<OpenTask, Long> open : openSinceNs.entrySet()) {
      long sinceNs = open.getValue();
      if (sinceNs != REPORTED && nowNs - sinceNs > timeout.toNanos() && open.getKey().isWaiting()) {
        open.setValue(REPORTED);
        overdue.add(open.getKey());
      }
    }
    return overdue;
  }

  private boolean enter(TaskWorker worker) {
    worker.enter(status.work);
    if (status.hasEnded()) {
      worker.leave();
      return false;
    }
    return true;
  }

  /** Delivers what the task has flushed, or ends the task if its stage has completed. */
  private @Nullable Activation takeTurn(OpenTask open, TaskWorker worker, boolean hasWaited) {
    OpenTask.Turn turn = open.takeTurn(worker);
    Throwable failure = turn.failure();
    if (hasWaited || failure != null) {
      worker.taskId = worker.recorder.awaited(worker.taskId, turn.sinceNs(), failure != null);
    }
    if (failure != null) {
      status.fail(worker, open, failure);
      return close(open, worker, null);
    } else if (turn.completed()) {
      return close(open, worker, runner.finish(open.task, worker, worker.taskId));
    } else if (turn.hasSends()) {
      open.task.running = true; // This tells a flush from the last delivery.
      runner.deliver(open.task, worker, worker.taskId);
      open.task.running = false;
    }
    open.suspend(worker);
    worker.reset();
    return null;
  }

  /** Ends a task, whose unit of work passes to its successor if it has one. */
  private @Nullable Activation close(
      @Nullable OpenTask open, TaskWorker worker, @Nullable Activation successor) {
    if (open != null) {
      open.close();
      synchronized (this) {
        openSinceNs.remove(open);
      }
    }
    worker.reset();
    if (successor == null) {
      status.work.close(worker);
    }
    return successor;
  }
}
