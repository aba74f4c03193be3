package dev.tasklight;

/** An option, property or environment variable is wrong. The message says how to mend it. */
public final class UsageException extends TasklightException {
  private static final long serialVersionUID = 1;

  private final int rank;

  public UsageException(String message, int rank) {
    super(message, null);
    this.rank = rank;
  }

  /** The rank that this was thrown on. All ranks throw the same, so only rank 0 need print it. */
  public int rank() {
    return rank;
  }
}
