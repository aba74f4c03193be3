package dev.tasklight.internal.task;

import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.internal.codec.Footprint;
import dev.tasklight.internal.codec.ScalarCodec;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.MessageKind;

/** Starts work from outside a task, and waits while this rank's workers are far behind. */
public final class Seeder {
  private static final long MOST_READY_TASKS = 1 << 16;
  private static final long MOST_READY_BYTES = 64 << 20;
  private static final long BYTES_BETWEEN_CHECKS = 64 << 10;
  private static final int TASK_BYTES = 128;

  private final LiveGraph graph;
  private final Messenger messenger;
  private final Scheduler scheduler;

  /** Threads race on this harmlessly: it only spaces out the checks. */
  private long uncheckedBytes;

  public Seeder(LiveGraph graph) {
    this.graph = graph;
    messenger = graph.services.messenger();
    scheduler = graph.services.scheduler();
  }

  public void seed(Agent agent, InputSpec input, Object key, int slot, Object value) {
    Inlet inlet = graph.nodeOf(input.template).inlets[input.index];
    inlet.checkAccepts(slot, value);
    Object snapshot = inlet.node.keyType.snapshot(key);
    send(agent, new Instance(inlet, snapshot, inlet.node.keyType.bits(snapshot), slot, value));
  }

  public void invoke(Agent agent, TemplateSpec template, Object key) {
    Node node = graph.nodeOf(template);
    Object snapshot = node.keyType.snapshot(key);
    long bits = node.keyType.bits(snapshot);
    send(agent, new Instance(node.invoker, snapshot, bits, Slot.INVOKE, ScalarCodec.SIGNALLED));
  }

  private void send(Agent agent, Instance seed) {
    try {
      seed.source0 = agent.recorder.seed(seed.node.recorded.id(), seed.inlet.index);
      int rank = seed.node.rankOf(seed);
      if (rank == graph.rank) {
        deliverSnapshot(agent, seed);
      } else {
        graph.outbound.send(agent, MessageKind.SEED, rank, seed);
      }
      if (agent.unflushedBytes() > 0) {
        messenger.flushUnlessBursting(agent);
      }
    } catch (RuntimeException | Error e) {
      graph.fail(agent, "seeding " + seed, e);
    }
    graph.checkRunning();
  }

  private void deliverSnapshot(Agent agent, Instance seed) {
    long bytes = TASK_BYTES;
    if (seed.slot != Slot.EXPECT && !seed.inlet.scalar) {
      seed.value0 = Ownership.copy(seed, seed.carried(), agent);
      bytes += Footprint.of(seed.inlet.codec, seed.carried());
    }
    seed.owned = true;
    graph.deliver(seed, agent);
    uncheckedBytes += bytes;
    if (uncheckedBytes > BYTES_BETWEEN_CHECKS) {
      uncheckedBytes = 0;
      long tasks = Math.min(MOST_READY_TASKS, MOST_READY_BYTES / bytes);
      awaitBacklog(agent, Math.max(tasks, 8L * scheduler.workers()));
    }
  }

  private void awaitBacklog(Agent agent, long mostTasks) {
    if (backlog() > mostTasks) {
      agent.recorder.begin(Activity.FLOW_WAIT);
      messenger.pollPatiently(agent, () -> graph.hasEnded() || backlog() <= mostTasks * 3 / 4);
      agent.recorder.end(Activity.FLOW_WAIT);
    }
  }

  /** Leaves out the units of work that waiting seeds hold, or they could wait for each other. */
  private long backlog() {
    return graph.tally.pending() - messenger.waitingThreads();
  }
}
