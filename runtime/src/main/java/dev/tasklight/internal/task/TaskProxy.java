package dev.tasklight.internal.task;

import dev.tasklight.Task;
import dev.tasklight.internal.model.InputSpec;
import org.jspecify.annotations.Nullable;

/** What an asynchronous body gets in place of its {@link Activation}, for use on any thread. */
public interface TaskProxy extends Task {
  /** Returns the value of one of the task's inputs, or throws if the task is no longer open. */
  @Nullable Object input(InputSpec input);
}
