package dev.tasklight.internal.api;

import dev.tasklight.Gather;
import dev.tasklight.LongGather;
import dev.tasklight.Task;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.task.Activation;
import java.util.List;
import java.util.Objects;

record GatherHandle<K, V>(InputSpec destination) implements Gather<K, V>, LongGather<V>, Handle {
  @Override
  @SuppressWarnings("unchecked")
  public List<V> get(Task task) {
    return (List<V>) Objects.requireNonNull(Activation.input(task, destination));
  }
}
