package dev.tasklight.internal.task;

import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.KeyFunction;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.profile.internal.record.RecordedTemplate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A template of a running graph, on this rank. It also guards the calls of its callbacks. */
final class Node {
  final LiveGraph graph;
  final TemplateSpec spec;
  final KeyType keyType;
  final RecordedTemplate recorded;
  final Inlet[] inlets;
  final Inlet invoker;
  final MatchTable table;
  final @Nullable Limit limit;

  /** Whether a ready task may have to wait at a gate or for the limit. */
  final boolean constrained;

  final int lazyPulls;

  /** Whether an input's values can change, and so may arrive {@link Sealed}. */
  final boolean hasMutableInputs;

  /** Null if its tasks neither read nor send anything that can change. */
  final @Nullable AuditSampler audits;

  /** The targets of each edge, filled in once all nodes exist. */
  final Link[][] outlets;

  private final @Nullable KeyFunction keymap;
  private final @Nullable KeyFunction priority;

  /** Makes a node, and appends its inlets to those of the graph. */
  Node(LiveGraph graph, TemplateSpec spec, RecordedTemplate recorded, List<Inlet> allInlets) {
    this.graph = graph;
    this.spec = spec;
    this.recorded = recorded;
    keyType = spec.keyType;
    keymap = spec.keymap;
    priority = spec.priority;
    table = new MatchTable(keyType, graph.services.scheduler().workers());
    limit = spec.limit == TemplateSpec.UNLIMITED ? null : new Limit(spec.limit);
    constrained = limit != null || !spec.constraints.isEmpty();
    lazyPulls = (int) spec.inputs.stream().filter(input -> input.lazy).count();
    outlets = new Link[spec.edges.size()][];
    inlets = new Inlet[spec.inputs.size()];
    for (InputSpec input : spec.inputs) {
      inlets[input.index] = new Inlet(this, allInlets.size(), input);
      allInlets.add(inlets[input.index]);
    }
    invoker = new Inlet(this, allInlets.size());
    allInlets.add(invoker);
    hasMutableInputs = Arrays.stream(inlets).anyMatch(Inlet::isMutable);
    audits = Audit.appliesTo(spec, inlets) ? new AuditSampler(graph.services.checked()) : null;
  }

  int rankOf(Instance task) {
    if (keymap != null) {
      return rankBy("keymap", keymap, task);
    }
    return graph.ranks == 1 ? 0 : (int) (((KeyType.mix(task.bits) >>> 32) * graph.ranks) >>> 32);
  }

  long priorityOf(Instance task) {
    return priority == null ? 0 : call("priority", priority, task);
  }

  int rankBy(String callback, KeyFunction function, Instance task) {
    long rank = call(callback, function, task);
    if (rank < 0 || rank >= graph.ranks) {
      throw Fault.outOfRange(callback, task, rank);
    }
    return (int) rank;
  }

  long call(String callback, KeyFunction function, Instance task) {
    try {
      return function.apply(task.key, task.bits);
    } catch (RuntimeException | Error e) {
      throw Fault.inCallback(callback, task, e);
    }
  }
}
