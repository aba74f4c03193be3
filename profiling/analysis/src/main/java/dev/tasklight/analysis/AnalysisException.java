package dev.tasklight.analysis;

import dev.tasklight.trace.internal.format.FileNames;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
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
    Stream<Path> runs =
        holdsARun(trace) ? Stream.empty() : entries(trace).filter(AnalysisException::holdsARun);
    return runs.min(Comparator.naturalOrder())
        .map(run -> error.getMessage() + "; name a run inside it, such as " + run)
        .map(message -> new AnalysisException(message, error))
        .orElseGet(() -> of(error));
  }

  private static boolean holdsARun(Path directory) {
    return entries(directory)
        .anyMatch(
            file ->
                file.endsWith(FileNames.MERGED)
                    || FileNames.isPart(file)
                    || FileNames.isRing(file));
  }

  /** Nothing, unless it is a directory that can be read. */
  private static Stream<Path> entries(Path directory) {
    String[] names = directory.toFile().list();
    return names == null ? Stream.empty() : Stream.of(names).map(directory::resolve);
  }
}
