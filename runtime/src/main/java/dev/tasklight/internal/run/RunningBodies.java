package dev.tasklight.internal.run;

import dev.tasklight.TasklightException;
import dev.tasklight.comm.internal.collective.StragglerProbe;
import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.Threads;
import dev.tasklight.internal.task.RunStatus;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Stops an ended run's bodies before the program learns of the end. The program may then reset or
 * save the data that they use.
 */
final class RunningBodies {
  private static final Duration POLL = Duration.ofNanos(200_000);

  private final RunStatus status;
  private final Scheduler scheduler;
  private final Failures failures;
  private final Runs runs;
  private boolean interrupted;

  RunningBodies(RunStatus status, Runs runs) {
    this.status = status;
    this.runs = runs;
    scheduler = runs.services.scheduler();
    failures = runs.services.failures();
  }

  /**
   * If the run has ended, interrupts its bodies and waits for them.
   *
   * @param pending what the caller is about to throw, if anything
   * @throws TasklightException in its place, if a body goes on. That fails the job.
   */
  void stop(ThreadContext context, @Nullable Throwable pending) {
    if (failures.hasFailed(status.channel.id())) {
      status.end(); // The thread that heard the news may not have got this far.
    }
    if (status.hasEnded()) {
      Scheduler.WorkerThread survivor = interruptAndWait();
      if (survivor != null) {
        throw giveUp(context, survivor, pending);
      }
    }
  }

  /** Calls {@link #stop}, and returns the exception for the caller to throw. */
  RuntimeException stopBefore(ThreadContext context, RuntimeException pending) {
    stop(context, pending);
    return pending;
  }

  /** Returns a thread whose body has outlasted the wait, if it is the first call to find one. */
  private synchronized Scheduler.@Nullable WorkerThread interruptAndWait() {

    // Only once, since a second interrupt would hit a body's own cleaning up.
    if (interrupted || runs.areCutOff()) {
      return null;
    }
    interrupted = true;
    scheduler.interruptBodiesOf(status.work);
    long deadlineNs = System.nanoTime() + runs.bodyPatience.toNanos();
    Scheduler.WorkerThread running = scheduler.findBodyOf(status.work);
    while (running != null && System.nanoTime() - deadlineNs < 0) {
      Threads.sleep(POLL);
      running = scheduler.findBodyOf(status.work);
    }
    return running;
  }

  private TasklightException giveUp(
      ThreadContext context, Scheduler.WorkerThread survivor, @Nullable Throwable pending) {
    String message =
        (survivor.job() + " of graph '" + status.graphName + "' is still running on rank ")
            + (status.rank + ", " + runs.bodyPatience.toSeconds())
            + " s after it was interrupted, so the World can only be closed"
            + (pending == null ? "" : ". The run ended because " + pending.getMessage())
            + (". The task is" + StragglerProbe.stackOf(survivor));
    runs.seen.add(Failure.JOB);
    failures.raise(context, Failure.JOB, message, null);
    return new TasklightException(message, pending);
  }
}
