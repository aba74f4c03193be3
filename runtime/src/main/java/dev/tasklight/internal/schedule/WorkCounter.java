package dev.tasklight.internal.schedule;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Counts one graph's work on this rank, with no write that two workers share. A unit of work is
 * opened before anyone can see it, and closed after all that it caused has been opened. A job that
 * hands its worker a successor hands on its unit too.
 */
public final class WorkCounter {
  private static final int STRIDE = 16;
  private static final int OPENED = 0;
  private static final int CLOSED = 1;
  private static final int RAN = 2;

  // These go up and down, often on different threads, so their sums can be off for a moment.
  private static final int BACKLOG_BYTES = 3;
  private static final int BACKLOG_JOBS = 4;
  private static final int HELD_BACKLOG_JOBS = 5;
  private static final int SUSPENDED = 6;

  private final AtomicLongArray counts;
  private volatile @Nullable Thread waiter;
  private volatile @Nullable Thread lullWaiter;

  WorkCounter(int workers) {
    counts = new AtomicLongArray((workers + 2) * STRIDE);
  }

  public void open(ThreadContext context) {
    add(context.index, OPENED, 1);
  }

  /** Opens a unit of work for a job, and queues the job. */
  public void submit(Job job, ThreadContext context) {
    open(context);
    context.submit(job);
  }

  public void close(ThreadContext context) {
    add(context.index, CLOSED, 1);
  }

  /** Forgets a suspended job that will never run. It needs no context, and allocates nothing. */
  public void closeDropped(Job job) {
    countBacklog(ThreadContext.OUTSIDE, job, -1);
    add(ThreadContext.OUTSIDE, SUSPENDED, -1);
    add(ThreadContext.OUTSIDE, CLOSED, 1);
  }

  /** Charges a job that has become ready to the rank's budget, if it has any bytes. */
  public void charge(Job job, ThreadContext context) {
    countBacklog(context.index, job, 1);
  }

  /** Takes a job off the budget, as it starts. */
  public void discharge(Job job, ThreadContext context) {
    countBacklog(context.index, job, -1);
  }

  /** Counts open units that cannot go on by themselves: they wait for credit or for a limit. */
  public void countSuspended(ThreadContext context, int change) {
    add(context.index, SUSPENDED, change);
  }

  /** Counts the charged jobs that are set aside until there is credit. */
  public void countHeldBacklog(ThreadContext context, int change) {
    add(context.index, HELD_BACKLOG_JOBS, change);
  }

  public void countRun(Worker worker) {
    add(worker.index, RAN, 1);
  }

  public long ran() {
    return sum(RAN);
  }

  /**
   * At least as many units as were open at some moment during the call, so 0 means that there was a
   * moment with none. That needs the closed ones to be read first.
   */
  public long pending() {
    long closed = sum(CLOSED);
    return sum(OPENED) - closed;
  }

  /** Names the thread to unpark when a worker runs out of jobs and finds no unit open. */
  public void wakeWhenQuiet(@Nullable Thread thread) {
    waiter = thread;
  }

  /**
   * Parks until a worker has had no job for a while and finds no unit open, and returns true; or
   * returns false when the time is up. One thread at a time may call it.
   */
  public boolean awaitLull(long longestNs) {
    lullWaiter = Thread.currentThread();
    LockSupport.parkNanos(longestNs);
    boolean woken = lullWaiter == null;
    lullWaiter = null;
    return woken;
  }

  /** Lets a thread that waits for quiet see that the graph has ended instead. */
  void wakeWaiter() {
    LockSupport.unpark(waiter);
  }

  void wakeIfInLull() {
    Thread thread = lullWaiter;
    if (thread != null && pending() == 0) {
      lullWaiter = null;
      LockSupport.unpark(thread);
    }
  }

  void wakeIfQuiet() {
    Thread thread = waiter;
    if (thread != null && pending() == 0) {
      LockSupport.unpark(thread);
    }
  }

  long backlogBytes() {
    return sum(BACKLOG_BYTES);
  }

  long backlogJobs() {
    return sum(BACKLOG_JOBS);
  }

  /** Whether no charged job can start until there is credit. */
  boolean isBacklogHeld() {
    return sum(HELD_BACKLOG_JOBS) >= backlogJobs() || sum(SUSPENDED) >= pending();
  }

  private void countBacklog(int contextIndex, Job job, long sign) {
    if (job.bytes != 0) {
      add(contextIndex, BACKLOG_BYTES, sign * job.bytes);
      add(contextIndex, BACKLOG_JOBS, sign);
    }
  }

  private void add(int contextIndex, int which, long amount) {
    int at = (contextIndex + 2) * STRIDE + which;
    if (contextIndex == ThreadContext.OUTSIDE) {
      counts.addAndGet(at, amount);
    } else {
      counts.setRelease(at, counts.getPlain(at) + amount);
    }
  }

  private long sum(int which) {
    long sum = 0;
    for (int at = STRIDE + which; at < counts.length(); at += STRIDE) {
      sum += counts.get(at);
    }
    return sum;
  }
}
