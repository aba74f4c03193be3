package dev.tasklight.cli.internal.command;

/** An error that is the user's to mend, printed without a stack trace. */
public final class CommandException extends RuntimeException {
  /** The exit code when the job, check or comparison failed. */
  public static final int FAILED = 1;

  /** The exit code for bad usage or unreadable input. */
  public static final int USAGE = 2;

  private static final long serialVersionUID = 1L;

  private final int exitCode;

  private CommandException(int exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  public static CommandException usage(String message) {
    return new CommandException(USAGE, message);
  }

  public static CommandException failed(String message) {
    return new CommandException(FAILED, message);
  }

  public int exitCode() {
    return exitCode;
  }
}
