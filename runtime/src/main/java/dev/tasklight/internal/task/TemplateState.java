package dev.tasklight.internal.task;

import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.KeyFunction;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.profile.internal.record.RecordedTemplate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A template of a running graph, on this rank: what all its tasks share. The program's functions of
 * a key are called through it, so that an exception from one names the function and the task.
 */
public final class TemplateState {
  public final TemplateSpec spec;

  /** Its place among the graph's templates, by which other packages find their state for it. */
  public final int index;

  public final KeyType keyType;
  public final RecordedTemplate recorded;
  public final Inlet[] inlets;

  /** The inlet of {@link TemplateSpec#invocation}. */
  public final Inlet invoker;

  /** Whether only so many of its tasks may run at once. */
  public final boolean limited;

  /** Whether a ready task may have to wait at a gate or for the limit. */
  public final boolean constrained;

  public final int lazyPulls;

  /** Whether an input's values can change, and so may arrive sealed with a checksum. */
  public final boolean hasMutableInputs;

  /** Null if its tasks neither read nor send anything that can change. */
  public final @Nullable MutationSampler sampler;

  /** The targets of each edge, filled in once all templates exist. */
  public final Link[][] outlets;

  final int rank;
  final int ranks;

  @SuppressWarnings("NullAway.Init") // Topology.runWith sets it before there is any task.
  Activation.Runner runner;

  private final @Nullable KeyFunction keymap;
  private final @Nullable KeyFunction priority;

  /** Makes a template's state, and appends its inlets to those of the graph. */
  TemplateState(
      TemplateSpec spec,
      RecordedTemplate recorded,
      List<Inlet> allInlets,
      int rank,
      int ranks,
      boolean checkEveryTask) {
    this.rank = rank;
    this.ranks = ranks;
    this.spec = spec;
    this.recorded = recorded;
    index = spec.index;
    keyType = spec.keyType;
    keymap = spec.keymap;
    priority = spec.priority;
    limited = spec.limit != TemplateSpec.UNLIMITED;
    constrained = limited || !spec.constraints.isEmpty();
    lazyPulls = (int) spec.inputs.stream().filter(input -> input.lazy).count();
    outlets = new Link[spec.edges.size()][];
    inlets = new Inlet[spec.inputs.size()];
    for (InputSpec input : spec.inputs) {
      inlets[input.index] = new Inlet(this, allInlets.size(), input);
      allInlets.add(inlets[input.index]);
    }
    invoker = new Inlet(this, allInlets.size(), spec.invocation);
    allInlets.add(invoker);
    hasMutableInputs = Arrays.stream(inlets).anyMatch(Inlet::isMutable);
    sampler = readsOrSendsMutables() ? new MutationSampler(checkEveryTask) : null;
  }

  public int rankOf(Activation task) {
    if (keymap != null) {
      return rankBy("keymap", keymap, task);
    }
    return ranks == 1 ? 0 : (int) (((KeyType.mix(task.bits) >>> 32) * ranks) >>> 32);
  }

  public long priorityOf(Activation task) {
    return priority == null ? 0 : call("priority", priority, task);
  }

  public int rankBy(String callback, KeyFunction function, Activation task) {
    long named = call(callback, function, task);
    if (named < 0 || named >= ranks) {
      throw Fault.outOfRange(callback, task, named);
    }
    return (int) named;
  }

  public long call(String callback, KeyFunction function, Activation task) {
    try {
      return function.apply(task.key, task.bits);
    } catch (RuntimeException | Error e) {
      throw Fault.inCallback(callback, task, e);
    }
  }

  private boolean readsOrSendsMutables() {
    return Arrays.stream(inlets).anyMatch(inlet -> inlet.isReadOnly() && inlet.isMutable())
        || spec.targets().stream().anyMatch(in -> Mutability.of(in.codec) != Mutability.IMMUTABLE);
  }
}
