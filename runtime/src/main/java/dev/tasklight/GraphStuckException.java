package dev.tasklight;

/**
 * A fence found that nothing is left to run, although some tasks still lack an input or wait at a
 * gate. Every rank throws it, and the message lists likely causes first. If tasks are meant to be
 * left over, call {@code run.quiesce()} or {@code run.cancel()} instead of {@code run.fence()}.
 */
public final class GraphStuckException extends TasklightException {
  private static final long serialVersionUID = 1;

  private final long waitingTasks;

  public GraphStuckException(String message, long waitingTasks) {
    super(message, null);
    this.waitingTasks = waitingTasks;
  }

  /** How many tasks were left waiting, on all ranks. */
  public long waitingTasks() {
    return waitingTasks;
  }
}
