package dev.tasklight.internal.route;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Credit;
import dev.tasklight.comm.internal.message.FlowControl;
import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.WorkCounter;
import dev.tasklight.internal.schedule.Worker;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Jobs of one kind that wait until none of the credits that they need is low. While there are any,
 * this is a job too, which either waits for a credit or is queued. Each time that it runs it
 * releases just one, so that a little credit does not move a long list to the queues and back.
 */
final class HeldJobs extends Job implements Credit.Waiter {
  private static final int UNKNOWN = -1;

  private final WorkCounter work;
  private final FlowControl flowControl;
  private final IntSupplier findStage;
  private final NavigableMap<Long, Queue<Job>> byPriority = new TreeMap<>();

  /** One thread at a time replaces this. */
  private volatile Credit[] needed = {};

  /** Found before the first job is held, since it takes a search of the graph. */
  private volatile int stage = UNKNOWN;

  private volatile boolean holdsBacklog;
  private int charged;
  private int awaitedPeer;
  private long waitingSinceNs;

  HeldJobs(WorkCounter work, FlowControl flowControl, IntSupplier findStage) {
    this.work = work;
    this.flowControl = flowControl;
    this.findStage = findStage;
  }

  boolean needs(Credit credit) {
    return Arrays.asList(needed).contains(credit);
  }

  void need(Credit credit) {
    if (!needs(credit)) {
      Credit[] more = Arrays.copyOf(needed, needed.length + 1);
      more[more.length - 1] = credit;
      needed = more;
    }
  }

  void keepOnly(Predicate<Credit> test) {
    needed = Arrays.stream(needed).filter(test).toArray(Credit[]::new);
  }

  /** Takes a job, with its unit of work, if a credit is low. The job is run again later. */
  boolean holds(Job job, Worker worker) {
    Credit low = findLow();
    if (low != null) {
      add(job, low, worker);
    }
    return low != null;
  }

  @Override
  public boolean holdsBacklog() {
    return holdsBacklog;
  }

  @Override
  public int stage() {
    if (stage == UNKNOWN) {
      stage = findStage.getAsInt();
    }
    return stage;
  }

  @Override
  public synchronized void onCredit(Caller caller) {
    ThreadContext context = (ThreadContext) caller;
    context.recorder.creditWait(awaitedPeer, waitingSinceNs, false);
    work.countSuspended(context, -1);
    requeue(context);
  }

  @Override
  protected synchronized @Nullable Job run(Worker worker) {
    Credit low = findLow();
    if (low != null) {
      await(low, worker);
      return null;
    }
    Queue<Job> best = byPriority.lastEntry().getValue();
    Job job = best.remove();
    if (best.isEmpty()) {
      byPriority.pollLastEntry();
    }
    count(job, worker, -1);
    if (byPriority.isEmpty()) {
      work.close(worker);
    } else {
      requeue(worker);
    }
    return job;
  }

  private @Nullable Credit findLow() {
    for (Credit credit : needed) {
      if (credit.isLow() && credit.isLowFor(stage())) {
        return credit;
      }
    }
    return null;
  }

  private synchronized void add(Job job, Credit low, Worker worker) {
    boolean first = byPriority.isEmpty();
    byPriority.computeIfAbsent(job.priority, priority -> new ArrayDeque<>()).add(job);
    count(job, worker, 1);
    if (first) {
      work.open(worker);
      await(low, worker);
    }
  }

  private void await(Credit credit, Worker worker) {
    awaitedPeer = credit.peer;
    waitingSinceNs = System.nanoTime();
    work.countSuspended(worker, 1);
    flowControl.callOnCredit(credit, this);
  }

  private void requeue(ThreadContext context) {
    priority = byPriority.lastKey();
    context.submit(this);
  }

  private void count(Job job, Worker worker, int change) {
    work.countSuspended(worker, change);
    if (job.bytes != 0) {
      work.countHeldBacklog(worker, change);
      charged += change;
      holdsBacklog = charged > 0;
    }
  }

  @Override
  public String toString() {
    return "resuming tasks that waited for credit";
  }
}
