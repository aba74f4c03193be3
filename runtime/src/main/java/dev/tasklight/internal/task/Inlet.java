package dev.tasklight.internal.task;

import dev.tasklight.Codec;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.internal.codec.Derivation;
import dev.tasklight.internal.codec.Footprint;
import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.codec.PartWalker;
import dev.tasklight.internal.codec.ScalarCodec;
import dev.tasklight.internal.codec.Thawer;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.profile.internal.measure.StepTimer;
import dev.tasklight.trace.InputKind;
import dev.tasklight.trace.Step;
import org.jspecify.annotations.Nullable;

/** An input of a running graph. */
public final class Inlet {
  /** What matching has to do with a value. */
  public enum Mode {
    /** Nothing: it is the task's only input. */
    SOLE,
    /** Wait for the other inputs, each of which is one value. */
    PLAIN,
    /** Count, fold or pull something, for this input or another. */
    GENERAL,
    SINK
  }

  private static final int CHECKS_IN_MEAN = 8;

  private static final Codec<Object> COUNT_CODEC = Derivation.erase(ScalarCodec.LONG);

  public final TemplateState template;

  /** Its number in the graph, which is the same on all ranks and names it in messages. */
  public final int id;

  /** Its place among the template's inputs. */
  public final int index;

  public final String name;
  public final InputKind kind;
  public final Codec<Object> codec;
  public final InputSpec spec;
  public final Mode mode;

  /** Whether a value here is a ready task at once: no other input, gate, limit or priority. */
  public final boolean startsTask;

  /** Whether its values are boxes, strings or signals, whose sends are not worth grouping. */
  public final boolean scalar;

  public final Mutability mutability;

  /** Whether a value could hold one part twice, which its codec would turn into two. */
  public final boolean mayRepeatParts;

  /** Whether its task may change the value, and so must be the only one to have it. */
  public final boolean needsOwnership;

  /** Whether it counts what arrives, as a fold or a counted signal does. */
  public final boolean folds;

  /** Whether it is a fold that learns its count from a send. */
  public final boolean open;

  /** The mean size of its latest values that were checked for changes. Races do no harm. */
  private volatile long checkedBytes;

  private final int usualSlot;

  /** Null unless its task owns the values, and they can hold collections. */
  private final @Nullable Thawer thawer;

  Inlet(TemplateState template, int id, InputSpec spec) {
    this.template = template;
    this.id = id;
    this.spec = spec;
    index = spec.index;
    name = spec.name;
    kind = spec.kind;
    codec = spec.codec;
    boolean invokes = spec == template.spec.invocation;
    scalar = codec instanceof ScalarCodec;
    mutability = Mutability.of(codec);
    needsOwnership = isMutable() && !isReadOnly();
    mayRepeatParts = PartWalker.mayRepeatParts(codec);
    folds = kind != InputKind.GATHERS && !isSingle(spec);
    open = kind == InputKind.REDUCES && spec.count == null && !template.spec.sink;
    mode = invokes ? Mode.GENERAL : modeOf(template.spec);
    thawer = isReadOnly() ? null : Thawer.of(codec);
    startsTask = mode == Mode.SOLE && template.needsNoAdmission;
    usualSlot =
        switch (kind) {
          case AWAITS -> invokes ? Slot.INVOKE : Slot.SIGNAL;
          case PULLS -> Slot.PULLED;
          case GATHERS -> 0;
          case READS, TAKES, REDUCES -> Slot.VALUE;
        };
  }

  public Codec<Object> codecFor(int slot) {
    return slot == Slot.EXPECT ? COUNT_CODEC : codec;
  }

  /** Begins to time something that is done for this input, if the job is traced. */
  public StepTimer begin(Step step, Caller caller) {
    return caller.recorder.beginStep(step, template.recorded, index);
  }

  /** Notes the size of a value that a check has encoded. */
  public void noteChecked(long bytes) {
    long mean = checkedBytes;
    checkedBytes = mean == 0 ? bytes : mean + (bytes - mean) / CHECKS_IN_MEAN;
  }

  /**
   * Estimates a value's bytes. Only encoding can tell those of a codec of the program's own, which
   * is too slow and runs its code, so such a value counts as much as the ones that were checked.
   */
  public long weigh(Object value) {
    return mutability == Mutability.CUSTOM ? checkedBytes : Footprint.of(codec, value);
  }

  /** Whether its values can change, so that it matters who owns them. */
  public boolean isMutable() {
    return mutability != Mutability.IMMUTABLE;
  }

  public boolean isReadOnly() {
    return kind == InputKind.READS || kind == InputKind.GATHERS || kind == InputKind.PULLS;
  }

  /** Returns a value that has moved here, in a form whose collections its owner can change. */
  public Object changeable(Object owned) {
    return thawer == null ? owned : thawer.thaw(owned);
  }

  /** Whether it is taken, and {@link #changeable} may have something to do. */
  public boolean takesCollections() {
    return thawer != null && kind == InputKind.TAKES;
  }

  /** Throws unless this kind of input takes that kind of send. */
  public void checkAccepts(int slot, @Nullable Object value) {
    if (slot != usualSlot || value == null) {
      checkUnusual(slot, value);
    }
  }

  private void checkUnusual(int slot, @Nullable Object value) {
    String remedy = null;
    if (slot == Slot.EXPECT || slot == Slot.FINISH) {
      remedy = open ? null : "is not a fold declared without a count, so it cannot be told one";
    } else if (kind == InputKind.GATHERS) {
      remedy = slot >= 0 ? null : "gathers values, so each needs a slot";
    } else if (kind == InputKind.AWAITS) {
      remedy = "takes no value; signal it";
    } else if (slot != usualSlot) {
      remedy = slot >= 0 ? "has no slots" : "needs a value, not a signal";
    }
    if (remedy != null || value == null) {
      throw new IllegalArgumentException(spec + " " + (remedy != null ? remedy : "cannot be null"));
    }
  }

  private static boolean isSingle(InputSpec input) {
    return input.count == null && input.kind != InputKind.REDUCES;
  }

  private static Mode modeOf(TemplateSpec template) {
    if (template.sink) {
      return Mode.SINK;
    } else if (!template.inputs.stream()
        .allMatch(in -> isSingle(in) && in.kind != InputKind.PULLS)) {
      return Mode.GENERAL;
    }
    return template.inputs.size() == 1 ? Mode.SOLE : Mode.PLAIN;
  }
}
