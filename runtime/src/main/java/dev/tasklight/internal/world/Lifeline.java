package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.collective.Failure;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.Threads;
import dev.tasklight.internal.task.Services;
import dev.tasklight.trace.ThreadRole;
import java.time.Duration;

/**
 * Sees to it that a process of a failed job ends, and that a process which ends says so. It is only
 * for a rank that has its JVM to itself and shares a job with others.
 */
final class Lifeline {
  /** Time for {@code main} to print the exception that it is leaving by. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(2);

  private final Trouble trouble;
  private final Thread exitHook;
  private final long createdNs = System.nanoTime();
  private final int rank;

  Lifeline(Services services, Trouble trouble) {
    this.trouble = trouble;
    rank = services.rank();
    exitHook = new Thread(() -> announceExit(services), "tasklight-exit");
    Runtime.getRuntime().addShutdownHook(exitHook);
  }

  /** Ends the process if the program is too busy to learn of a failure. */
  void patrol() {
    if (!trouble.isNoticed() && trouble.isOverdue(createdNs)) {
      halt();
    }
  }

  void closedInOrder() {
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException alreadyExiting) {
      // Closed from a hook of the program's. Ours then finds the transport closed.
    }
  }

  /** Ends the process soon, in case the program swallows the failure or has threads left. */
  void aborted() {
    closedInOrder();
    Thread reaper =
        new Thread(
            () -> {
              Threads.sleep(LAST_WORDS);
              halt();
            },
            "tasklight-reaper");
    reaper.setDaemon(true);
    reaper.start();
  }

  private void halt() {
    Failure failure = trouble.failure();
    String cause = failure == null ? "a failure" : failure.fullText();
    System.err.println("tasklight: ending rank " + rank + ", since the job has failed: " + cause);
    Runtime.getRuntime().halt(1);
  }

  private void announceExit(Services services) {
    Agent agent =
        new Agent(services.scheduler(), services.recorder().attach(ThreadRole.USER, "exit"));
    String message = "rank " + rank + " exited without closing its World";
    boolean firstCause = trouble.failure() == null;
    if (firstCause) {
      System.err.println("tasklight: " + message);
    }
    services.failures().raiseLoss(agent, message, null);
    Departure.drain(services.messenger(), agent, Duration.ofMillis(200));
    if (firstCause) {
      // MPICH's launcher kills the others and reports this status, which may be 0. Theirs is not.
      Threads.sleep(LAST_WORDS);
    }
  }
}
