package dev.tasklight.benchmarks;

/** Something that a side needs is not installed, so the side is shown as skipped. */
final class UnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UnavailableException(String message) {
    super(message);
  }
}
