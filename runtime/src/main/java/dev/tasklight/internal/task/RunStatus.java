package dev.tasklight.internal.task;

import dev.tasklight.TaskFailedException;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.failure.Throwables;
import dev.tasklight.comm.internal.message.Channel;
import dev.tasklight.internal.schedule.GraphBacklog;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.WorkCounter;
import java.util.concurrent.locks.LockSupport;

/** Whether a run of a graph has ended on this rank, and the ways to end it. Any thread may call. */
public final class RunStatus {
  private static final long NAP_NS = 1_000_000;
  private static final int MOST_NAPS = 2000;

  public final String graphName;
  public final int rank;
  public final Channel channel;
  public final WorkCounter work;
  private final Scheduler scheduler;
  private final Failures failures;
  private volatile int holds;
  private volatile boolean ended;

  public RunStatus(
      String graphName, int rank, Channel channel, Scheduler scheduler, Failures failures) {
    this.graphName = graphName;
    this.rank = rank;
    this.channel = channel;
    this.scheduler = scheduler;
    this.failures = failures;
    work = scheduler.openCounter();
    channel.watch(new GraphBacklog(scheduler, work));
  }

  public boolean hasEnded() {
    return ended;
  }

  /**
   * Keeps the run from allocating much more until {@link #release}, since the heap may be full. It
   * stops at the next task, flush or seed.
   */
  public synchronized void hold() {
    holds++;
  }

  public synchronized void release() {
    holds--;
  }

  /**
   * Waits while the run is held, but not for ever: a body may have a lock that the holder needs.
   */
  public void awaitRelease() {
    if (holds > 0) {
      napWhileHeld();
    }
  }

  private void napWhileHeld() {
    for (int naps = 0; holds > 0 && !ended && naps < MOST_NAPS; naps++) {
      LockSupport.parkNanos(NAP_NS);
    }
  }

  /** If the run has ended, throws its failure, or else an exception that says that it has ended. */
  public void checkRunning() {
    if (ended) {
      failures.check(channel.id());
      throw new IllegalStateException("the run of graph '" + graphName + "' has ended");
    }
  }

  /** Ends the run on this rank: what is queued is dropped, and nothing more is sent. */
  public void end() {
    ended = true;
    channel.close();
    scheduler.closeCounter(work);
  }

  /**
   * Ends the run on all ranks because of an exception.
   *
   * @param culprit the task that threw, or words for what was being done
   */
  public void fail(ThreadContext context, Object culprit, Throwable thrown) {
    Throwable cause = thrown instanceof Fault ? thrown.getCause() : thrown;
    failures.relieveHeapAfter(cause);
    if (!ended) { // Otherwise this is an effect of the end, such as an interrupt.
      String message =
          thrown instanceof Fault
              ? String.valueOf(thrown.getMessage())
              : culprit + " failed on rank " + rank + ": " + Throwables.describe(thrown);
      failures.raise(context, channel.id(), message, cause);
      end();
    }
  }

  /**
   * To be called before the words for {@link #fail} are made. With a full heap there is no room for
   * them, even if they are a literal.
   */
  public void relieveHeapAfter(Throwable thrown) {
    failures.relieveHeapAfter(thrown instanceof Fault ? thrown.getCause() : thrown);
  }

  /** Fails the run and throws. If the run is already closed, returns the exception to throw. */
  public TaskFailedException failAtSink(ThreadContext context, Fault fault) {
    fail(context, "a sink", fault);
    failures.check(channel.id());
    return new TaskFailedException(String.valueOf(fault.getMessage()), rank, null);
  }
}
