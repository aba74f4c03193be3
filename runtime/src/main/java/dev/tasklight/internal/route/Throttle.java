package dev.tasklight.internal.route;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Channel;
import dev.tasklight.comm.internal.message.Credit;
import dev.tasklight.comm.internal.message.FlowControl;
import dev.tasklight.internal.schedule.Job;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Sets a graph's producers aside while their consumer's rank is behind, so that the workers run
 * other tasks and do not wait in a send.
 *
 * <p>A template needs the credit with a peer once one of its tasks has left that credit low. So
 * does every template that feeds it, however indirectly, or their values would pile up on this rank
 * instead. A task starts only while none of the credits that its template needs is low.
 */
public final class Throttle {
  /** Answers to pulls give their receiver new work, as the sources of a graph do. */
  private static final int STAGE_OF_PULLS = 0;

  private final Topology topology;
  private final Channel channel;
  private final WorkCounter work;
  private final FlowControl flowControl;

  /** By template, if it has ever needed a credit. */
  private final AtomicReferenceArray<@Nullable HeldJobs> producers;

  /** The pulls that wait for their answers, by the credit with the rank that asked. */
  private final Map<Credit, HeldJobs> pulls = new ConcurrentHashMap<>();

  /** By template: those that send to it. Filled at the first need, under this object's monitor. */
  private final List<List<TemplateState>> feeders = new ArrayList<>();

  public Throttle(Topology topology, RunStatus status, FlowControl flowControl) {
    this.topology = topology;
    channel = status.channel;
    work = status.work;
    this.flowControl = flowControl;
    producers = new AtomicReferenceArray<>(topology.templates.size());
  }

  /** Takes a task that is about to start, and returns true, if it has to wait for credit. */
  public boolean holds(Activation task, Worker worker) {
    return task.template.throttled
        && Objects.requireNonNull(producers.get(task.template.index)).holds(task, worker);
  }

  /** Takes a pull, with its unit of work, if the credit for its answer is low. */
  boolean holds(Job pull, Credit credit, Worker worker) {
    return credit.isLow() && pulls.computeIfAbsent(credit, this::newPulls).holds(pull, worker);
  }

  /** Learns from the sends that this thread has just made for a task of the template. */
  public void noteSends(TemplateState template, Caller sender) {
    Credit low = sender.takeLowCredit(channel);
    if (low != null) {
      HeldJobs producer = producers.get(template.index);
      if (producer == null || !producer.needs(low)) {
        markUpstream(template, low);
      }
    }
  }

  private HeldJobs newPulls(Credit credit) {
    HeldJobs held = new HeldJobs(work, flowControl, () -> STAGE_OF_PULLS);
    held.need(credit);
    return held;
  }

  private synchronized void markUpstream(TemplateState producer, Credit credit) {
    forgetRecovered();
    BitSet upstream = upstreamOf(producer);
    for (int i = upstream.nextSetBit(0); i >= 0; i = upstream.nextSetBit(i + 1)) {
      HeldJobs held = producers.get(i);
      if (held == null) {
        // A template's stage is the number of templates upstream of it, itself included. That
        // number grows along every edge that is not part of a cycle.
        TemplateState template = topology.templates.get(i);
        held = new HeldJobs(work, flowControl, () -> upstreamOf(template).cardinality());
        producers.set(i, held);
        template.throttled = true;
      }
      held.need(credit);
    }
  }

  /**
   * Keeps the lists of credits short. All templates drop a credit together, since one that still
   * had it would not tell its feeders when it is low again.
   */
  private void forgetRecovered() {
    Map<Credit, Boolean> low = new HashMap<>();
    for (int i = 0; i < producers.length(); i++) {
      HeldJobs held = producers.get(i);
      if (held != null) {
        held.keepOnly(credit -> low.computeIfAbsent(credit, Credit::isLow));
      }
    }
  }

  /** The template, and all that feed it directly or through others. */
  private synchronized BitSet upstreamOf(TemplateState last) {
    if (feeders.isEmpty()) {
      findFeeders();
    }
    BitSet seen = new BitSet();
    Queue<TemplateState> open = new ArrayDeque<>(List.of(last));
    for (TemplateState template = open.poll(); template != null; template = open.poll()) {
      if (!seen.get(template.index)) {
        seen.set(template.index);
        open.addAll(feeders.get(template.index));
      }
    }
    return seen;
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
}
