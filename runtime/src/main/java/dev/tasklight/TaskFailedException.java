package dev.tasklight;

import org.jspecify.annotations.Nullable;

/**
 * A body or another callback threw, or a value was sent that no task could accept. On the rank
 * where it happened, the cause is the original exception; elsewhere it prints that stack trace.
 */
public final class TaskFailedException extends TasklightException {
  private static final long serialVersionUID = 1;

  private final int rank;

  public TaskFailedException(String message, int rank, @Nullable Throwable cause) {
    super(message, cause);
    this.rank = rank;
  }

  /** The rank where it happened. */
  public int rank() {
    return rank;
  }
}
