package dev.tasklight.internal.api;

import dev.tasklight.Pull;
import dev.tasklight.Task;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.task.Activation;
import java.util.Objects;

record PullHandle<V>(InputSpec input) implements Pull<V> {
  @Override
  public Pull<V> lazily() {
    input.template.edit();
    input.lazy = true;
    return this;
  }

  @Override
  @SuppressWarnings("unchecked")
  public V get(Task task) {
    return (V) Objects.requireNonNull(Activation.input(task, input));
  }
}
