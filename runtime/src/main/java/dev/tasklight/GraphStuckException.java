package dev.tasklight;

/** The graph went quiet with tasks that can never run. The message lists likely causes first. */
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
