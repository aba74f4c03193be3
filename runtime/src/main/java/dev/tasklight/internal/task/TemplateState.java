package dev.tasklight.internal.task;

import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.KeyFunction;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.profile.internal.measure.StepTimer;
import dev.tasklight.profile.internal.record.RecordedTemplate;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.record.ThreadBinding;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.trace.InputKind;
import dev.tasklight.trace.Step;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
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

  /** Whether its tasks have no gate, no limit and no priority. */
  public final boolean needsNoAdmission;

  public final int lazyPulls;

  /** Whether an input's values can change, and so may arrive sealed with a checksum. */
  public final boolean hasMutableInputs;

  public final boolean takesCollections;

  /** Whether its tasks are lent anything that can change, of which they might send on a part. */
  public final boolean readsMutables;

  /** Whether its tasks have ever had to ask for credit before they start. */
  public volatile boolean throttled;

  /** Null if its tasks neither read nor send anything that can change. */
  public final @Nullable MutationSampler sampler;

  /** Whether anything that its tasks get or send can change. If not, they need no checks. */
  public final boolean handlesMutables;

  /** The targets of each edge, filled in once all templates exist. */
  public final Link[][] outlets;

  final int rank;
  final int ranks;

  @SuppressWarnings("NullAway.Init") // Topology.runWith sets it before there is any task.
  Activation.Runner runner;

  /** The rank's recorder, if it measures the program's functions. {@link Topology} sets it. */
  @Nullable Recorder measuring;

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
    needsNoAdmission = !constrained && priority == null;
    lazyPulls = (int) spec.inputs.stream().filter(input -> input.lazy).count();
    outlets = new Link[spec.edges.size()][];
    inlets = new Inlet[spec.inputs.size()];
    for (InputSpec input : spec.inputs) {
      inlets[input.index] = new Inlet(this, allInlets.size(), input);
      allInlets.add(inlets[input.index]);
    }
    invoker = new Inlet(this, allInlets.size(), spec.invocation);
    allInlets.add(invoker);
    takesCollections = Arrays.stream(inlets).anyMatch(Inlet::takesCollections);
    hasMutableInputs = Arrays.stream(inlets).anyMatch(Inlet::isMutable);
    // The list of a gathering input is read-only even if its elements are immutable.
    readsMutables =
        Arrays.stream(inlets)
            .anyMatch(in -> (in.isReadOnly() && in.isMutable()) || in.kind == InputKind.GATHERS);
    sampler = readsOrSendsMutables() ? new MutationSampler(checkEveryTask) : null;
    handlesMutables = hasMutableInputs || takesCollections || sampler != null;
  }

  public int rankOf(Activation task) {
    if (keymap != null) {
      return rankBy(Step.KEYMAP, keymap, task);
    }
    return ranks == 1 ? 0 : (int) (((KeyType.mix(task.bits) >>> 32) * ranks) >>> 32);
  }

  public long priorityOf(Activation task) {
    return priority == null ? 0 : call(Step.PRIORITY, priority, task);
  }

  public int rankBy(Step callback, KeyFunction function, Activation task) {
    long named = call(callback, function, task);
    if (named < 0 || named >= ranks) {
      throw Fault.outOfRange(nameOf(callback), task, named);
    }
    return (int) named;
  }

  public long call(Step callback, KeyFunction function, Activation task) {
    try {
      return measuring == null
          ? function.apply(task.key, task.bits)
          : timed(callback, function, task);
    } catch (RuntimeException | Error e) {
      throw Fault.inCallback(nameOf(callback), task, e);
    }
  }

  private static String nameOf(Step callback) {
    return switch (callback) {
      case OWNER -> "pull's owner function";
      case GATE_STEP -> "step";
      default -> callback.name().toLowerCase(Locale.ROOT);
    };
  }

  private long timed(Step callback, KeyFunction function, Activation task) {
    Worker worker = Scheduler.WorkerThread.currentWorker();
    ThreadRecorder thread = worker != null ? worker.recorder : ThreadBinding.thread();
    // One thread may seed for several ranks of a JVM, and is bound to only one of them.
    StepTimer timer =
        thread != null && thread.recorder().equals(measuring)
            ? thread.beginStep(callback, recorded, -1)
            : StepTimer.OFF;
    long result = function.apply(task.key, task.bits);
    timer.end(0);
    return result;
  }

  private boolean readsOrSendsMutables() {
    return Arrays.stream(inlets).anyMatch(inlet -> inlet.isReadOnly() && inlet.isMutable())
        || spec.targets().stream().anyMatch(in -> Mutability.of(in.codec) != Mutability.IMMUTABLE);
  }
}
