package dev.tasklight.internal.match;

import dev.tasklight.internal.codec.Seal;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Fault;
import dev.tasklight.internal.task.Inlet;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a checked value on its way to a task on the same rank, which verifies it before it
 * runs. This finds a change made after the sender has returned, as when the next task refills the
 * same buffer.
 *
 * @param sender null for a pulled value, and for the result of a fold
 */
public record SealedValue(Seal seal, @Nullable Activation sender, Inlet inlet) {
  /** A quick test that spares most tasks {@link #openInputs}, since few values are sealed. */
  public static boolean mayBeAmongInputs(Activation task) {
    return task.extras != null || mayBeSealed(task.value(0)) || mayBeSealed(task.value(1));
  }

  private static boolean mayBeSealed(@Nullable Object value) {
    return value instanceof SealedValue || value instanceof GatherState;
  }

  /** Verifies a task's sealed inputs, and puts the values in their place. */
  public static void openInputs(Activation task) {
    for (Inlet inlet : task.template.inlets) {
      Object value = task.value(inlet.index);
      if (value instanceof SealedValue sealed) {
        task.set(inlet.index, sealed.open(task), task.source(inlet.index));
      } else if (value instanceof GatherState slots && inlet.isMutable()) {
        slots.openSeals(task);
      }
    }
  }

  /** Returns the value, or throws if it has changed since it was sealed. */
  Object open(Activation receiver) {
    if (!seal.isBroken()) {
      return seal.value();
    } else if (inlet.folds) {
      throw FoldState.changedAfterSending(receiver, inlet);
    } else if (sender == null) {
      throw Fault.of(
          receiver,
          ("pulled a value for '" + inlet.name + "' that was changed while it waited")
              + "; let the pull return a copy");
    }
    throw Fault.of(
        sender,
        ("sent a value to " + inlet.spec + " that was changed afterwards, by a later task or")
            + " by another holder of it; use share for a buffer that is reused");
  }
}
