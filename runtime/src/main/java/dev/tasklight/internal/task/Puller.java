package dev.tasklight.internal.task;

import dev.tasklight.internal.codec.Seal;
import dev.tasklight.internal.model.KeyFunction;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.trace.MessageKind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fetches pulled inputs. A request and its reply are work, so they hold the fence. */
final class Puller {
  private Puller() {}

  /** Asks for a task's eager or lazy pulls, and returns the task if local ones complete it. */
  static @Nullable Instance fetchAll(Instance task, boolean lazy, long cause, Agent agent) {
    LiveGraph graph = task.node.graph;
    Instance complete = null;
    for (Inlet inlet : task.node.inlets) {
      KeyFunction ownerOf = inlet.spec().owner;
      if (ownerOf == null || inlet.spec().lazy != lazy) {
        continue;
      }
      Instance request = new Instance(inlet, task.key, task.bits, Slot.PULLED, null);
      request.source0 = cause;
      int owner = task.node.rankBy("pull's owner function", ownerOf, task);
      if (owner == graph.rank) {
        complete = Collector.collect(sealIfPicked(lookUp(request, agent)), agent);
      } else {
        graph.outbound.send(agent, MessageKind.PULL_REQUEST, owner, request);
      }
    }
    return complete;
  }

  static void reply(Instance request, int asker, Agent agent) {
    request.node.graph.outbound.send(agent, MessageKind.PULL_REPLY, asker, lookUp(request, agent));
  }

  /** The task gets the owner's own object, which must stay as it is until the task has run. */
  private static Instance sealIfPicked(Instance send) {
    Inlet inlet = send.inlet;
    AuditSampler audits = send.node.audits;
    if (inlet.isMutable() && audits != null && audits.picksNextPull()) {
      Seal seal = Seal.of(inlet.codec, inlet.mutability, send.carried());
      audits.sealedPull(seal.bytes());
      send.value0 = new Sealed(seal, null, inlet);
    }
    return send;
  }

  /** Turns a request into the send of its value. */
  private static Instance lookUp(Instance request, Agent agent) {
    Inlet inlet = request.inlet;
    try {
      Object value = Objects.requireNonNull(inlet.spec().lookup).valueOf(request.key, request.bits);
      request.value0 = Objects.requireNonNull(value, "it returned null");
    } catch (RuntimeException | Error e) {
      throw Fault.inCallback("pull of '" + inlet.name + "'", request, e);
    }
    request.source0 = agent.recorder.pull(inlet.node.recorded.id(), inlet.index, request.source0);
    return request;
  }
}
