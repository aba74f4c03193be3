package dev.tasklight;

import org.jspecify.annotations.Nullable;

/** A failure of the job. Its message names the cause and where it arose. */
public class TasklightException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public TasklightException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
