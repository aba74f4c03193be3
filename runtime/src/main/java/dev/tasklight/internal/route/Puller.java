package dev.tasklight.internal.route;

import dev.tasklight.internal.codec.Seal;
import dev.tasklight.internal.match.Matcher;
import dev.tasklight.internal.match.SealedValue;
import dev.tasklight.internal.model.KeyFunction;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Fault;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.MutationSampler;
import dev.tasklight.internal.task.Slot;
import dev.tasklight.profile.internal.measure.StepTimer;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Step;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fetches pulled inputs. A request and its reply count as work, so a fence waits for them. */
public final class Puller implements Matcher.Fetcher {
  private final int ownRank;
  private final Outbound outbound;

  public Puller(int ownRank, Outbound outbound) {
    this.ownRank = ownRank;
    this.outbound = outbound;
  }

  @Override
  public @Nullable Activation fetch(
      Activation task, Inlet inlet, long cause, ThreadContext context) {
    Activation request = new Activation(inlet, task.key, task.bits, Slot.PULLED, null);
    request.source0 = cause;
    KeyFunction ownerOf = Objects.requireNonNull(inlet.spec.owner);
    int owner = task.template.rankBy(Step.OWNER, ownerOf, task);
    if (owner == ownRank) {
      return sealIfPicked(lookUp(request, context));
    }
    outbound.send(context, MessageKind.PULL_REQUEST, owner, request);
    return null;
  }

  void reply(Activation request, int asker, ThreadContext context) {
    outbound.send(context, MessageKind.PULL_REPLY, asker, lookUp(request, context));
  }

  /** The task gets the owner's own object, which must stay as it is until the task has run. */
  private static Activation sealIfPicked(Activation send) {
    Inlet inlet = send.inlet;
    MutationSampler sampler = send.template.sampler;
    if (inlet.isMutable() && sampler != null && sampler.picksNextPull()) {
      Seal seal = Seal.of(inlet.codec, inlet.mutability, send.carried());
      sampler.sealedPull(seal.bytes());
      send.value0 = new SealedValue(seal, null, inlet);
    }
    return send;
  }

  /** Turns a request into the send of its value. */
  private static Activation lookUp(Activation request, ThreadContext context) {
    Inlet inlet = request.inlet;
    StepTimer timer = inlet.begin(Step.PULL, context);
    try {
      Object value = Objects.requireNonNull(inlet.spec.lookup).valueOf(request.key, request.bits);
      request.value0 = Objects.requireNonNull(value, "it returned null");
    } catch (RuntimeException | Error e) {
      throw Fault.inCallback("pull of '" + inlet.name + "'", request, e);
    }
    timer.end(0);
    request.source0 =
        context.recorder.pull(inlet.template.recorded.id(), inlet.index, request.source0);
    return request;
  }
}
