package dev.tasklight;

/**
 * An option, property or environment variable is wrong. The message says how to mend it.
 *
 * <pre>{@code
 * try (World world = World.init(args)) {
 *   solve(world);
 * } catch (UsageException e) {
 *   if (e.rank() == 0) System.err.println(e.getMessage());
 *   System.exit(2);
 * }
 * }</pre>
 */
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
