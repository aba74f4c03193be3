package dev.tasklight.comm.internal.transport;

/** A transport could not open or go on. The message is fit to show to the user. */
public final class TransportException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public TransportException(String message) {
    super(message);
  }

  public TransportException(String message, Throwable cause) {
    super(message, cause);
  }
}
