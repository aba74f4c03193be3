package dev.tasklight.profile.internal.config;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** The profiler cannot do as it was asked. The message is fit for the user. */
public final class ProfileException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ProfileException(String message) {
    super(message);
  }

  public ProfileException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Says what could not be done, and why. */
  public static ProfileException of(String what, Exception cause) {
    return new ProfileException(what + ": " + reason(cause), cause);
  }

  /** The cause in words. For most file errors, the JDK's message is only the path. */
  public static String reason(Throwable cause) {
    if (cause instanceof NoSuchFileException) {
      return "no such file or directory";
    } else if (cause instanceof AccessDeniedException) {
      return "permission denied";
    } else if (cause instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + " is in the way";
    } else if (cause instanceof FileSystemException failure && failure.getReason() != null) {
      return failure.getReason();
    }
    return cause.getMessage() == null ? cause.toString() : cause.getMessage();
  }
}
