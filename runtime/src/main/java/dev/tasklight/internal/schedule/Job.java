package dev.tasklight.internal.schedule;

import org.jspecify.annotations.Nullable;

/** Something ready to run. */
public abstract class Job {
  /** The priority of a message that waits for a worker. */
  protected static final long DELIVERY = Long.MAX_VALUE;

  /** Higher runs first. It must not change while the job is queued. */
  public long priority;

  /**
   * The size of what it has received from seeds and from other ranks, which counts against the
   * rank's budget while the job is ready. It must not change while the job is charged.
   */
  public int bytes;

  /** Adds to {@link #bytes}, up to the most that it can hold. */
  public final void addBytes(long more) {
    bytes = (int) Math.min(Integer.MAX_VALUE, bytes + more);
  }

  /** Runs without throwing, and returns a job that became ready and has not been submitted. */
  protected abstract @Nullable Job run(Worker worker);
}
