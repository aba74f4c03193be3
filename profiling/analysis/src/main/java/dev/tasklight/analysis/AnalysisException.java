package dev.tasklight.analysis;

import dev.tasklight.trace.internal.merge.RunFiles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The input cannot be read, or lacks what was asked for. The message is written for the user. */
public final class AnalysisException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  AnalysisException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Puts the failure of a file into words. Java's own message is often only the file's name. */
  public static AnalysisException of(IOException error) {
    String message = String.valueOf(error.getMessage());
    if (error instanceof NoSuchFileException) {
      message += ": no such file or directory";
    } else if (error instanceof AccessDeniedException) {
      message += ": permission denied";
    }
    return new AnalysisException(message, error);
  }

  /** The same for a trace, whose path may by mistake be that of a directory of runs. */
  static AnalysisException of(IOException error, Path trace) {
    List<Path> runs = RunFiles.runsInside(trace);
    return runs.isEmpty()
        ? of(error)
        : new AnalysisException(
            error.getMessage() + "; name a run inside it, such as " + runs.get(0), error);
  }
}
