package dev.tasklight.trace.internal.merge;

import dev.tasklight.trace.internal.format.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Tells the tools where traces are, so that they need not know how files are named or laid out. */
public final class RunFiles {
  private RunFiles() {}

  /** Where the merged trace of a run's directory belongs. */
  public static Path mergedIn(Path directory) {
    return directory.resolve(FileNames.MERGED);
  }

  /** Where the viewer keeps its summary of a trace, which is a file or a run's directory. */
  public static Path summaryOf(Path trace) {
    Path merged = Files.isDirectory(trace) ? mergedIn(trace) : trace;
    return merged.resolveSibling(merged.getFileName() + FileNames.SUMMARY_SUFFIX);
  }

  /** The files that make up a trace, by name. */
  public static List<Path> filesOf(Path trace) {
    return Files.isDirectory(trace)
        ? entries(trace).filter(RunFiles::isOfARun).sorted().toList()
        : List.of(trace);
  }

  /** Whether a file is meant to be a trace: it starts as one does, or is named as one is. */
  public static boolean isTrace(Path file) throws IOException {
    return file.toString().endsWith(".tlt") || FileNames.isOursOrEmpty(file);
  }

  /** The runs that a directory of runs holds, by name. There are none if it is a run itself. */
  public static List<Path> runsInside(Path directory) {
    return holdsARun(directory)
        ? List.of()
        : entries(directory).filter(RunFiles::holdsARun).sorted().toList();
  }

  private static boolean holdsARun(Path directory) {
    return entries(directory).anyMatch(RunFiles::isOfARun);
  }

  private static boolean isOfARun(Path file) {
    return file.endsWith(FileNames.MERGED) || FileNames.isPart(file) || FileNames.isRing(file);
  }

  /** Nothing, unless it is a directory that can be read. */
  private static Stream<Path> entries(Path directory) {
    String[] names = directory.toFile().list();
    return names == null ? Stream.empty() : Stream.of(names).map(directory::resolve);
  }
}
