package dev.tasklight.internal.schedule;

import dev.tasklight.comm.internal.message.Backlog;
import dev.tasklight.comm.internal.message.Caller;

/** Tells flow control, from a graph's counts, about its jobs that have arrived and not yet run. */
public record GraphBacklog(Scheduler scheduler, WorkCounter work) implements Backlog {
  private static final int LEAST_JOBS_PER_WORKER = 2;

  @Override
  public long bytes() {
    return work.backlogBytes();
  }

  @Override
  public boolean isShort() {
    return work.backlogJobs() < (long) LEAST_JOBS_PER_WORKER * scheduler.workers();
  }

  @Override
  public State state() {
    if (scheduler.blockedWorkers.get() == scheduler.workers()) {
      return State.BLOCKED;
    }
    return work.isBacklogHeld() ? State.HELD : State.DRAINING;
  }

  @Override
  public void noteWaiting(Caller sender, boolean waiting) {
    int change = waiting ? 1 : -1;
    work.countSuspended((ThreadContext) sender, change); // Every sender has a unit of work open.
    if (sender.isWorker()) {
      scheduler.blockedWorkers.addAndGet(change);
    }
  }
}
