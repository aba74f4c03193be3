package dev.tasklight.cli.internal.analyse;

import dev.tasklight.cli.internal.command.CommandException;

import dev.tasklight.trace.internal.format.FileNames;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Puts failures of files into words. Java's own message is often only the file's name. */
public final class FileErrors {
  private FileErrors() {}

  public static CommandException explain(IOException error) {
    String message = String.valueOf(error.getMessage());
    if (error instanceof NoSuchFileException) {
      message += ": no such file or directory";
    } else if (error instanceof AccessDeniedException) {
      message += ": permission denied";
    }
    return new CommandException(CommandException.USAGE, message, error);
  }

  /** The same for a trace, whose path may be that of a directory of runs. */
  static CommandException explain(IOException error, Path trace) {
    List<Path> runs =
        holdsARun(trace)
            ? List.of()
            : entries(trace).filter(FileErrors::holdsARun).sorted().toList();
    if (runs.isEmpty()) {
      return explain(error);
    }
    return new CommandException(
        CommandException.USAGE,
        error.getMessage() + "; name a run inside it, such as " + runs.get(0),
        error);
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
