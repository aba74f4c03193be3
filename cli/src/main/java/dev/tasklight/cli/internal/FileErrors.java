package dev.tasklight.cli.internal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Puts failures of files into words. Java's own message is often only the file's name. */
final class FileErrors {
  private FileErrors() {}

  static CommandException explain(IOException error) {
    String message = String.valueOf(error.getMessage());
    if (error instanceof NoSuchFileException) {
      message += ": no such file or directory";
    } else if (error instanceof AccessDeniedException) {
      message += ": permission denied";
    }
    return new CommandException(CommandException.USAGE, message, error);
  }
}
