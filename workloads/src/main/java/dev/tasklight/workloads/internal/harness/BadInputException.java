package dev.tasklight.workloads.internal.harness;

/** An option or an input file is wrong. The message is all that the user needs to see. */
public final class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadInputException(String message) {
    super(message);
  }
}
