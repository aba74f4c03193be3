package dev.tasklight.internal.world;

import dev.tasklight.TaskFailedException;
import dev.tasklight.TasklightException;
import dev.tasklight.comm.internal.collective.Failure;
import dev.tasklight.internal.schedule.Scheduler;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Whether the job is ending by a failure, and so must not be left to linger. A program may also
 * catch a failed fence and go on; the next call that all ranks complete shows that it has.
 */
final class Trouble {
  /** How long a failure waits for the program to notice it, and a closing rank for the others. */
  static final Duration GRACE = Duration.ofSeconds(4);

  /** A failure on another rank, as a cause that prints that rank's stack trace. */
  private static final class RemoteCause extends Exception {
    private static final long serialVersionUID = 1;

    RemoteCause(String stackTrace) {
      super(stackTrace, null, false, false);
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // It stands in for the exception named inside.
    public String toString() {
      return String.valueOf(getMessage());
    }
  }

  private @Nullable Failure failure;
  private long sinceNs;
  private boolean noticed;

  synchronized void begin(Failure news) {
    if (failure == null) {
      failure = news;
      sinceNs = System.nanoTime();
    }
  }

  synchronized void notice() {
    noticed = true;
  }

  /** Counts the closing of a failed run as notice, unless that failure is already forgotten. */
  synchronized void acknowledge() {
    noticed |= failure != null;
  }

  /** Forgets a failure that the program has noticed and outlived. */
  synchronized void recover() {
    if (noticed && failure != null && failure.channel() != Failure.JOB) {
      failure = null;
      noticed = false;
    }
  }

  synchronized @Nullable Failure failure() {
    return failure;
  }

  synchronized boolean isNoticed() {
    return noticed;
  }

  /** Whether a failure has lasted out its grace, counted from no earlier than the given time. */
  synchronized boolean isOverdue(long notBeforeNs) {
    long nowNs = System.nanoTime();
    return failure != null && Math.min(nowNs - sinceNs, nowNs - notBeforeNs) > GRACE.toNanos();
  }

  /** Makes the exception by which the program learns of a failure. */
  RuntimeException exceptionOf(Failure thrown) {
    if (Scheduler.WorkerThread.currentWorker() == null) {
      notice();
    }
    Throwable cause = thrown.cause();
    if (cause == null && !thrown.stackTrace().isEmpty()) {
      cause = new RemoteCause(thrown.stackTrace());
    }
    return thrown.channel() == Failure.JOB
        ? new TasklightException(thrown.message(), cause)
        : new TaskFailedException(thrown.message(), thrown.rank(), cause);
  }
}
