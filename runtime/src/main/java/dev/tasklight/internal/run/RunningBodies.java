package dev.tasklight.internal.run;

import dev.tasklight.TasklightException;
import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.collective.StragglerProbe;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.Threads;
import dev.tasklight.internal.task.LiveGraph;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Stops an ended run's bodies before the program learns of the end. The program may then reset or
 * save the data that they use.
 */
final class RunningBodies {
  private static final Duration POLL = Duration.ofNanos(200_000);

  private final Runs runs;
  private final LiveGraph graph;
  private boolean interrupted;

  RunningBodies(Runs runs, LiveGraph graph) {
    this.runs = runs;
    this.graph = graph;
  }

  /**
   * If the run has ended, interrupts its bodies and waits for them.
   *
   * @param pending what the caller is about to throw, if anything
   * @throws TasklightException in its place, if a body goes on. That fails the job.
   */
  void stop(Agent agent, @Nullable Throwable pending) {
    if (runs.services.failures().hasFailed(graph.channel.id())) {
      graph.end(); // The thread that heard the news may not have got this far.
    }
    if (graph.hasEnded()) {
      Scheduler.WorkerThread survivor = interruptAndWait();
      if (survivor != null) {
        throw giveUp(agent, survivor, pending);
      }
    }
  }

  /** Calls {@link #stop}, and returns the exception for the caller to throw. */
  RuntimeException stopBefore(Agent agent, RuntimeException pending) {
    stop(agent, pending);
    return pending;
  }

  /** Returns a thread whose body has outlasted the wait, if it is the first call to find one. */
  private synchronized Scheduler.@Nullable WorkerThread interruptAndWait() {
    Scheduler scheduler = runs.services.scheduler();
    // Only once, since a second interrupt would hit a body's own cleaning up.
    if (interrupted || runs.areCutOff()) {
      return null;
    }
    interrupted = true;
    scheduler.interruptBodiesOf(graph);
    long deadlineNs = System.nanoTime() + runs.bodyPatience.toNanos();
    Scheduler.WorkerThread running = scheduler.findBodyOf(graph);
    while (running != null && System.nanoTime() - deadlineNs < 0) {
      Threads.sleep(POLL);
      running = scheduler.findBodyOf(graph);
    }
    return running;
  }

  private TasklightException giveUp(
      Agent agent, Scheduler.WorkerThread survivor, @Nullable Throwable pending) {
    String message =
        (survivor.job() + " of graph '" + graph.spec.name + "' is still running on rank ")
            + (runs.services.rank() + ", " + runs.bodyPatience.toSeconds())
            + " s after it was interrupted, so the World can only be closed"
            + (pending == null ? "" : ". The run ended because " + pending.getMessage())
            + (". The task is" + StragglerProbe.stackOf(survivor));
    runs.seen.add(Failure.JOB);
    runs.services.failures().raise(agent, Failure.JOB, message, null);
    return new TasklightException(message, pending);
  }
}
