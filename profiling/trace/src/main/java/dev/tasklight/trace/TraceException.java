package dev.tasklight.trace;

import java.io.IOException;

/**
 * A file or directory cannot be used as a trace at all, as when it is missing or mixes two runs. A
 * trace that is only partly readable opens, and reports {@link Damage} instead. The message names
 * the path and the cause, and is fit to show to a user.
 *
 * <pre>{@code
 * try (Trace trace = Trace.open(path)) {
 *   trace.read(visitor);
 * } catch (TraceException e) {
 *   System.err.println(e.getMessage());
 * }
 * }</pre>
 */
public final class TraceException extends IOException {
  private static final long serialVersionUID = 1L;

  public TraceException(String message) {
    super(message);
  }
}
