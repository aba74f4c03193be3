package dev.tasklight.internal.schedule;

import org.jspecify.annotations.Nullable;

/** Something ready to run. */
public abstract class Job {
  /** Higher runs first. It must not change while the job is queued. */
  public long priority;

  /** Runs without throwing, and returns a job that became ready and has not been submitted. */
  protected abstract @Nullable Job run(Worker worker);
}
