package dev.tasklight.trace.internal.format;

/** Bytes do not hold what the format says that they must. */
public final class MalformedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public MalformedException(String message) {
    super(message);
  }
}
