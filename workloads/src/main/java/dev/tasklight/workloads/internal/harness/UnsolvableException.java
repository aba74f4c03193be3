package dev.tasklight.workloads.internal.harness;

/** A task found that well-formed input has no answer. This is no bug, so no stack is printed. */
public final class UnsolvableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UnsolvableException(String message) {
    super(message);
  }
}
