package dev.tasklight;

import org.jspecify.annotations.Nullable;

/**
 * A failure of the job, such as a lost rank, or a graph that cannot start. Its message names the
 * cause and where it arose. The other ranks throw too, from a fence or a collective, instead of
 * hanging, so most programs simply let it leave {@code try (World world = World.init(args))}.
 */
public class TasklightException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public TasklightException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
