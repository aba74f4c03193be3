package dev.tasklight;

import org.jspecify.annotations.Nullable;

/**
 * A body or another callback threw, or a value was sent that no task could accept. That ends the
 * run on every rank, but the {@link World} can start another. On the rank where it happened, the
 * cause is the original exception; elsewhere the cause prints that exception's stack trace.
 *
 * <pre>{@code
 * try (Run run = g.start()) {
 *   run.fence();
 * } catch (TaskFailedException e) {
 *   if (e.rank() == world.rank()) e.printStackTrace();
 * }
 * }</pre>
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
