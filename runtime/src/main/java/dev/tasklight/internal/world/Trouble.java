package dev.tasklight.internal.world;

import dev.tasklight.TaskFailedException;
import dev.tasklight.TasklightException;
import dev.tasklight.comm.internal.collective.Failure;
import dev.tasklight.internal.schedule.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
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

  private record Known(Failure failure, long sinceNs) {}

  /** First to last. Noticing one says nothing of the others. */
  private final List<Known> known = new ArrayList<>();

  /** By channel, and for good, since the notice can come before the news. */
  private final BitSet noticedRuns = new BitSet();

  private boolean allNoticed;

  synchronized void begin(Failure news) {
    known.add(new Known(news, System.nanoTime()));
  }

  /** Notes that the program no longer counts on the channel's run, or on the job and so on any. */
  synchronized void notice(int channel) {
    if (channel == Failure.JOB) {
      allNoticed = true;
    } else {
      noticedRuns.set(channel);
    }
  }

  /** Forgets the runs' failures that the program has noticed and outlived. */
  synchronized void recover() {
    known.removeIf(each -> isOfNoticedRun(each.failure()));
  }

  /** The first that is not forgotten. */
  synchronized @Nullable Failure failure() {
    return known.isEmpty() ? null : known.get(0).failure();
  }

  /** The first that has gone unnoticed for at least so long. It allocates nothing. */
  synchronized @Nullable Failure unnoticedFor(Duration time) {
    for (int i = 0; i < known.size() && !allNoticed; i++) {
      Known each = known.get(i);
      if (!isOfNoticedRun(each.failure()) && System.nanoTime() - each.sinceNs() >= time.toNanos()) {
        return each.failure();
      }
    }
    return null;
  }

  /** Whether a failure has lasted out its grace, counted from no earlier than the given time. */
  synchronized boolean isOverdue(long notBeforeNs) {
    long nowNs = System.nanoTime();
    return !known.isEmpty()
        && Math.min(nowNs - known.get(0).sinceNs(), nowNs - notBeforeNs) > GRACE.toNanos();
  }

  /** Makes the exception by which the program learns of a failure. */
  RuntimeException exceptionOf(Failure thrown) {
    if (Scheduler.WorkerThread.currentWorker() == null) {
      notice(thrown.channel());
    }
    Throwable cause = thrown.cause();
    if (cause == null && !thrown.stackTrace().isEmpty()) {
      cause = new RemoteCause(thrown.stackTrace());
    }
    return thrown.channel() == Failure.JOB
        ? new TasklightException(thrown.message(), cause)
        : new TaskFailedException(thrown.message(), thrown.rank(), cause);
  }

  private boolean isOfNoticedRun(Failure failure) {
    return failure.channel() != Failure.JOB && noticedRuns.get(failure.channel());
  }
}
