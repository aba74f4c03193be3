package dev.tasklight.internal.match;

import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Fault;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** The slots of a gathering input: filled under the stripe's lock, and then the body's list. */
public final class GatherState extends AbstractList<Object> implements RandomAccess {
  public final long[] sources;
  private final @Nullable Object[] values;
  private int filled;

  GatherState(int count) {
    values = new Object[count];
    sources = new long[count];
  }

  /** Fills the send's slot, and returns whether it was the last. */
  boolean put(Activation send, Object value, long source) {
    if (send.slot >= values.length) {
      throw Fault.of(
          send,
          ("got a value for slot " + send.slot + " of '" + send.inlet.name + "'")
              + (", which has " + values.length + " slots"));
    } else if (values[send.slot] != null) {
      throw Matcher.secondValue(send);
    }
    values[send.slot] = value;
    sources[send.slot] = source;
    return ++filled == values.length;
  }

  /** Replaces each {@link SealedValue} by its value, once the task is about to run. */
  void openSeals(Activation task) {
    for (int slot = 0; slot < values.length; slot++) {
      if (values[slot] instanceof SealedValue sealed) {
        values[slot] = sealed.open(task);
      }
    }
  }

  /** Null while the slot is empty. */
  @Nullable Object peek(int slot) {
    return values[slot];
  }

  public boolean isWhole() {
    return filled == values.length;
  }

  /** Says which slots are filled, for the report on a stuck graph. */
  public String shortfall() {
    String emptySlot = " values, and none in slot " + Arrays.asList(values).indexOf(null);
    return "has " + filled + " of " + values.length + emptySlot + ",";
  }

  @Override
  public Object get(int slot) {
    return Objects.requireNonNull(values[slot]);
  }

  @Override
  public int size() {
    return values.length;
  }
}
