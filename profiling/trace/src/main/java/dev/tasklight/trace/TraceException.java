package dev.tasklight.trace;

import java.io.IOException;

/** A file or directory cannot be used as a trace. The message names it and the cause. */
public final class TraceException extends IOException {
  private static final long serialVersionUID = 1L;

  public TraceException(String message) {
    super(message);
  }
}
