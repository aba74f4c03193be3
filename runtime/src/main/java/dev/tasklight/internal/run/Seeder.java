package dev.tasklight.internal.run;

import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.internal.codec.Footprint;
import dev.tasklight.internal.match.Matcher;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.route.Outbound;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.Ownership;
import dev.tasklight.internal.task.RunStatus;
import dev.tasklight.internal.task.Slot;
import dev.tasklight.internal.task.TemplateState;
import dev.tasklight.internal.task.Topology;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.MessageKind;

/** Starts work from outside a task, and waits while this rank's workers are far behind. */
final class Seeder {
  private static final long MOST_READY_TASKS = 1 << 16;
  private static final long MOST_READY_BYTES = 64 << 20;
  private static final long BYTES_BETWEEN_CHECKS = 64 << 10;
  private static final int TASK_BYTES = 128;

  private final Topology topology;
  private final RunStatus status;
  private final Matcher matcher;
  private final Outbound outbound;
  private final Messenger messenger;

  /** Threads race on this harmlessly: it only spaces out the checks. */
  private long uncheckedBytes;

  Seeder(
      Topology topology,
      RunStatus status,
      Matcher matcher,
      Outbound outbound,
      Messenger messenger) {
    this.topology = topology;
    this.status = status;
    this.matcher = matcher;
    this.outbound = outbound;
    this.messenger = messenger;
  }

  void seed(ThreadContext context, InputSpec input, Object key, int slot, Object value) {
    TemplateState template = topology.stateOf(input.template);
    Inlet inlet = slot == Slot.INVOKE ? template.invoker : template.inlets[input.index];
    inlet.checkAccepts(slot, value);
    Object snapshot = template.keyType.snapshot(key);
    Activation seed = new Activation(inlet, snapshot, template.keyType.bits(snapshot), slot, value);
    try {
      seed.source0 = context.recorder.seed(seed.template.recorded.id(), seed.inlet.index);
      int rank = seed.template.rankOf(seed);
      if (rank == status.rank) {
        deliverSnapshot(context, seed);
      } else {
        outbound.send(context, MessageKind.SEED, rank, seed);
      }
      if (context.unflushedBytes() > 0) {
        messenger.flushUnlessBursting(context);
      }
    } catch (RuntimeException | Error e) {
      status.fail(context, "seeding " + seed, e);
    }
    status.checkRunning();
  }

  private void deliverSnapshot(ThreadContext context, Activation seed) {
    long bytes = TASK_BYTES;
    if (seed.slot != Slot.EXPECT && !seed.inlet.scalar) {
      seed.value0 = Ownership.copy(seed, seed.carried(), context);
      bytes += Footprint.of(seed.inlet.codec, seed.carried());
    }
    seed.owned = true;
    matcher.deliver(seed, context);
    uncheckedBytes += bytes;
    if (uncheckedBytes > BYTES_BETWEEN_CHECKS) {
      uncheckedBytes = 0;
      long tasks = Math.min(MOST_READY_TASKS, MOST_READY_BYTES / bytes);
      awaitBacklog(context, Math.max(tasks, 8L * context.scheduler.workers()));
    }
  }

  private void awaitBacklog(ThreadContext context, long mostTasks) {
    if (backlog() > mostTasks) {
      context.recorder.begin(Activity.FLOW_WAIT);
      messenger.pollPatiently(context, () -> status.hasEnded() || backlog() <= mostTasks * 3 / 4);
      context.recorder.end(Activity.FLOW_WAIT);
    }
  }

  /**
   * How many tasks are ready or running. A seed that is waiting also holds a unit of work, which is
   * not counted, or several seeding threads could wait for each other for ever.
   */
  private long backlog() {
    return status.work.pending() - messenger.waitingThreads();
  }
}
