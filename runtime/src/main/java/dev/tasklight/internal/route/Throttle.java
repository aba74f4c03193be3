package dev.tasklight.internal.route;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Channel;
import dev.tasklight.comm.internal.message.Credit;
import dev.tasklight.comm.internal.message.FlowControl;
import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.WorkCounter;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Link;
import dev.tasklight.internal.task.RunStatus;
import dev.tasklight.internal.task.TemplateState;
import dev.tasklight.internal.task.Topology;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Sets a graph's producers aside while their consumer's rank is behind, so that the workers run
 * other tasks and do not wait in a send.
 *
 * <p>A template counts as a producer for a peer once one of its tasks has left the credit with that
 * peer low. So does every template that feeds it, however indirectly, or their values would pile up
 * on this rank instead.
 */
public final class Throttle {
  private final Topology topology;
  private final Channel channel;
  private final WorkCounter work;
  private final FlowControl flowControl;

  /** By template: the credit that its tasks need, if it has ever been low. */
  private final AtomicReferenceArray<@Nullable Credit> needed;

  private final Map<Credit, HeldJobs> held = new ConcurrentHashMap<>();

  /** By template: those that send to it. Filled at the first need, under this object's monitor. */
  private final List<List<TemplateState>> feeders = new ArrayList<>();

  public Throttle(Topology topology, RunStatus status, FlowControl flowControl) {
    this.topology = topology;
    channel = status.channel;
    work = status.work;
    this.flowControl = flowControl;
    needed = new AtomicReferenceArray<>(topology.templates.size());
  }

  /** Takes a task that is about to start, and returns true, if it has to wait for credit. */
  public boolean holds(Activation task, Worker worker) {
    Credit credit = needed.get(task.template.index);
    return credit != null && holds(task, credit, worker);
  }

  /** Takes a job, with its unit of work, if the credit is low. The job is run again later. */
  boolean holds(Job job, Credit credit, Worker worker) {
    if (!credit.isLow()) {
      return false;
    }
    held.computeIfAbsent(credit, HeldJobs::new).add(job, worker);
    return true;
  }

  /** Learns from the sends that this thread has just made for a task of the template. */
  public void noteSends(TemplateState template, Caller sender) {
    Credit low = sender.takeLowCredit(channel);
    if (low != null && !low.equals(needed.get(template.index))) {
      markUpstream(template, low);
    }
  }

  private synchronized void markUpstream(TemplateState producer, Credit credit) {
    if (feeders.isEmpty()) {
      findFeeders();
    }
    BitSet seen = new BitSet();
    Queue<TemplateState> open = new ArrayDeque<>(List.of(producer));
    for (TemplateState template = open.poll(); template != null; template = open.poll()) {
      if (!seen.get(template.index)) {
        seen.set(template.index);
        open.addAll(feeders.get(template.index));
        Credit earlier = needed.get(template.index);
        if (earlier == null || !earlier.isLow()) {
          needed.set(template.index, credit);
        }
      }
    }
  }

  private void findFeeders() {
    topology.templates.forEach(template -> feeders.add(new ArrayList<>()));
    for (TemplateState template : topology.templates) {
      for (Link[] edge : template.outlets) {
        for (Link link : edge) {
          feeders.get(link.inlet().template.index).add(template);
        }
      }
    }
  }

  /**
   * The jobs that wait for one credit. While there are any, this is a job too, which either waits
   * for the credit or is queued. Each time that it runs it releases just one, so that a little
   * credit does not move a long list to the queues and back.
   */
  private final class HeldJobs extends Job implements Credit.Waiter {
    private final Credit credit;
    private final NavigableMap<Long, Queue<Job>> byPriority = new TreeMap<>();
    private volatile boolean holdsBacklog;
    private int charged;

    HeldJobs(Credit credit) {
      this.credit = credit;
    }

    synchronized void add(Job job, Worker worker) {
      boolean first = byPriority.isEmpty();
      byPriority.computeIfAbsent(job.priority, priority -> new ArrayDeque<>()).add(job);
      count(job, worker, 1);
      if (first) {
        work.open(worker);
        awaitCredit(worker);
      }
    }

    @Override
    public boolean holdsBacklog() {
      return holdsBacklog;
    }

    @Override
    public synchronized void onCredit(Caller caller) {
      ThreadContext context = (ThreadContext) caller;
      work.countSuspended(context, -1);
      requeue(context);
    }

    @Override
    protected synchronized @Nullable Job run(Worker worker) {
      if (credit.isLow()) {
        awaitCredit(worker);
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

    private void awaitCredit(Worker worker) {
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
}
