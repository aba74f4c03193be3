package dev.tasklight.internal.run;

import dev.tasklight.TaskFailedException;
import dev.tasklight.TasklightException;
import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.internal.schedule.Scheduler;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Which failures this rank's program has seen, that is, has had thrown at it. A failure that it has
 * not seen must still be thrown, by {@code close} at the latest.
 */
public final class SeenFailures {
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

  /** The channels of open runs, and {@link Failure#JOB}. */
  private final Set<Integer> seen = new HashSet<>();

  private final Set<Integer> sinceLastCollective = new HashSet<>();

  /** Makes the exception that reports a failure. One thrown in a body does not count as seen. */
  public RuntimeException exceptionOf(Failure failure) {
    if (Scheduler.WorkerThread.currentWorker() == null) {
      add(failure.channel());
    }
    Throwable cause = failure.cause();
    if (cause == null && !failure.stackTrace().isEmpty()) {
      cause = new RemoteCause(failure.stackTrace());
    }
    return failure.channel() == Failure.JOB
        ? new TasklightException(failure.message(), cause)
        : new TaskFailedException(failure.message(), failure.rank(), cause);
  }

  public synchronized void add(int channel) {
    seen.add(channel);
    sinceLastCollective.add(channel);
  }

  /** Whether the program has seen this channel's failure, or the job's, which makes it moot. */
  public synchronized boolean covers(int channel) {
    return seen.contains(channel) || seen.contains(Failure.JOB);
  }

  /** Called after a collective succeeds: the program has carried on after its runs' failures. */
  public synchronized void clearRecent() {
    sinceLastCollective.removeIf(channel -> channel != Failure.JOB);
  }

  /** The channels whose failures may be why the program is leaving now. */
  public synchronized List<Integer> recent() {
    return List.copyOf(sinceLastCollective);
  }

  synchronized void forget(int channel) {
    seen.remove(channel);
  }
}
