package dev.tasklight.internal.flow;

import dev.tasklight.comm.internal.message.Backlog;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.internal.run.Services;
import dev.tasklight.internal.schedule.WorkCounter;
import dev.tasklight.internal.task.RunStatus;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells flow control about the versions that have arrived, and that no task has used yet.
 *
 * <p>Unlike a graph's ready tasks, those may be waiting for another message, which withheld credit
 * would never let in. So they hold senders back only while this rank can go on by itself.
 */
final class FlowBacklog implements Backlog {
  private static final int LEAST_VERSIONS_PER_WORKER = 2;

  private final Backlog ofGraph;
  private final WorkCounter work;
  private final Services services;
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicInteger versions = new AtomicInteger();

  /** Messages that came before the loop had reached their task. */
  final AtomicInteger early = new AtomicInteger();

  /** Units of work whose threads are waiting: for credit, or between two stretches of the loop. */
  final AtomicInteger waitingUnits = new AtomicInteger();

  FlowBacklog(RunStatus status, Services services) {
    ofGraph = status.channel.backlog();
    work = status.work;
    this.services = services;
  }

  void charge(long versionBytes) {
    bytes.addAndGet(versionBytes);
    versions.incrementAndGet();
  }

  void discharge(long versionBytes) {
    bytes.addAndGet(-versionBytes);
    versions.decrementAndGet();
  }

  @Override
  public long bytes() {
    return bytes.get();
  }

  @Override
  public boolean isShort() {
    if (versions.get() < LEAST_VERSIONS_PER_WORKER * services.scheduler().workers()) {
      return true;
    }
    boolean hasJobs = work.pending() > waitingUnits.get();
    boolean loopIsBehind = early.get() > 0 && services.messenger().waitingThreads() == 0;
    return !hasJobs && !loopIsBehind;
  }

  @Override
  public State state() {
    return ofGraph.state() == State.BLOCKED ? State.BLOCKED : State.DRAINING;
  }

  @Override
  public void noteWaiting(Caller sender, boolean waiting) {
    waitingUnits.addAndGet(waiting ? 1 : -1);
    ofGraph.noteWaiting(sender, waiting);
  }
}
