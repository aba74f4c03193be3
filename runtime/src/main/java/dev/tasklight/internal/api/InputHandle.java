package dev.tasklight.internal.api;

import dev.tasklight.Input;
import dev.tasklight.LongInput;
import dev.tasklight.Task;
import dev.tasklight.internal.match.FoldState;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.task.Activation;
import org.jspecify.annotations.Nullable;

/** An input that has one value, under whichever interface its template declared it. */
record InputHandle<K, V>(InputSpec destination) implements Input<K, V>, LongInput<V>, Handle {
  @Override
  public V get(Task task) {
    V value = find(task);
    if (value == null) {
      throw new IllegalStateException(destination + " has folded no values; read it with orElse");
    }
    return value;
  }

  @Override
  public V orElse(Task task, V ifEmpty) {
    V value = find(task);
    return value == null ? ifEmpty : value;
  }

  @SuppressWarnings("unchecked")
  private @Nullable V find(Task task) {
    Object value = Activation.input(task, destination);
    return value == FoldState.EMPTY ? null : (V) value;
  }
}
