package dev.tasklight.internal.run;

import dev.tasklight.comm.internal.message.Credit;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.internal.codec.Footprint;
import dev.tasklight.internal.codec.Mutability;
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

/** Starts work from outside a task, and waits while the rank that is to run it has no room. */
final class Seeder {
  /** The backlog is looked at each time that this share of the budget has been seeded. */
  private static final int CHECKS_PER_BUDGET = 256;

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
      status.relieveHeapAfter(e);
      status.fail(context, "seeding " + seed, e);
    }
    status.awaitRelease();
    status.checkRunning();
  }

  private void deliverSnapshot(ThreadContext context, Activation seed) {
    long bytes = Credit.MESSAGE_OVERHEAD_BYTES;
    if (seed.slot != Slot.EXPECT) {
      Object original = seed.carried();
      seed.value0 = Ownership.copy(seed, original, context);
      bytes +=
          seed.inlet.mutability == Mutability.CUSTOM
              ? Footprint.byEncoding(seed.inlet.codec, original)
              : Footprint.of(seed.inlet.codec, original);
    }
    seed.owned = true;
    seed.addBytes(bytes);
    matcher.deliver(seed, context);
    uncheckedBytes += bytes;
    if (uncheckedBytes > messenger.flowControl().budgetBytes() / CHECKS_PER_BUDGET) {
      uncheckedBytes = 0;
      if (!hasRoom()) {
        awaitRoom(context);
      }
    }
  }

  private void awaitRoom(ThreadContext context) {
    context.recorder.begin(Activity.FLOW_WAIT);
    status.work.countSuspended(context, 1);
    try {
      messenger.pollPatiently(context, this::hasRoom);
    } finally {
      status.work.countSuspended(context, -1);
      context.recorder.end(Activity.FLOW_WAIT);
    }
  }

  /** It is true once the run has ended, since that empties the channel's backlog. */
  private boolean hasRoom() {
    return messenger.flowControl().hasRoom(status.channel);
  }
}
