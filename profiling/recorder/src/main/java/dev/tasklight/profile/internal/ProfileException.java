package dev.tasklight.profile.internal;

/** The profiler cannot do as it was asked. The message is fit for the user. */
public final class ProfileException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ProfileException(String message) {
    super(message);
  }

  public ProfileException(String message, Throwable cause) {
    super(message, cause);
  }
}
