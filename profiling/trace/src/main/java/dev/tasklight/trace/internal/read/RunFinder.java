package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Damage;
import dev.tasklight.trace.TraceException;
import dev.tasklight.trace.internal.format.FileNames;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides which files make up the trace at a path, and scans them. */
public final class RunFinder {
  private static final int ATTEMPTS = 3;

  private RunFinder() {}

  public static RunData find(Path path) throws IOException {
    if (!Files.exists(path)) {
      throw new TraceException(path + " does not exist");
    }
    if (!Files.isDirectory(path)) {
      return inFile(path);
    }
    for (int attempt = 1; ; attempt++) {
      List<Path> files = FileNames.list(path);
      try {
        return inDirectory(path, files);
      } catch (IOException e) {
        // A running job removes files: old segments, and all of its parts when it has merged them.
        if (attempt == ATTEMPTS || files.stream().allMatch(Files::exists)) {
          throw e;
        }
      }
    }
  }

  private static RunData inFile(Path file) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new TraceException(file + " is not a file that can be read");
    }
    RunData run = new RunData(file);
    FileScanner.scan(file, run);
    if (!run.clockBlocks.isEmpty() && !run.sawEnd) {
      run.damage.add(new Damage(file.toString(), -1, "the end of the file is missing"));
    }
    return run.finish();
  }

  private static RunData inDirectory(Path directory, List<Path> files) throws IOException {
    Path merged = directory.resolve(FileNames.MERGED);
    if (files.stream().noneMatch(file -> FileNames.isPart(file) || FileNames.isRing(file))) {
      if (!files.contains(merged)) {
        throw new TraceException(directory + " holds no " + FileNames.MERGED + " or rank files");
      }
      return inFile(merged);
    }
    // A merged file beside the rank files is either a snapshot of a running or dead job, or the
    // final trace, whose rank files are about to be removed.
    RunData whole = ifReadable(merged);
    if (whole != null && whole.isFinal()) {
      checkSameRun(whole, files);
      return whole;
    }
    RunData parts = inPartsAndSpools(directory, files);
    // The job may have ended meanwhile, and removed some of its parts before we came to them.
    whole = ifReadable(merged);
    if (whole == null) {
      return parts;
    }
    parts.checkRun(whole.id, merged);
    return whole.holdsMoreThan(parts) && !parts.holdsMoreThan(whole) ? whole : parts;
  }

  public static @Nullable RunData ifReadable(Path file) throws IOException {
    try {
      return inFile(file);
    } catch (TraceException missingOrUnusable) {
      return null;
    }
  }

  private static RunData inPartsAndSpools(Path directory, List<Path> files) throws IOException {
    RunData run = inParts(directory, files);
    List<Path> spooled = spooledRings(run);
    if (spooled.isEmpty()) {
      return run;
    }
    spooled.addAll(files);
    return inParts(directory, spooled);
  }

  private static void checkSameRun(RunData whole, List<Path> files) throws IOException {
    for (Path file : files) {
      if (FileNames.isPart(file)) {
        RunData part = new RunData(file);
        FileScanner.scan(file, part);
        if (!part.ranks.isEmpty()) {
          whole.checkRun(part.id, file);
        }
      }
    }
  }

  /** Chunks move from rings to files, so reading in that order misses none. */
  private static RunData inParts(Path directory, List<Path> files) throws IOException {
    RunData run = new RunData(directory);
    for (Path file : files) {
      if (FileNames.isRing(file) && Files.isRegularFile(file)) {
        RingScanner.scan(file, run);
      }
    }
    for (Path file : FileNames.partsToRead(directory)) {
      if (Files.isRegularFile(file)) {
        FileScanner.scan(file, run);
      }
    }
    return run.finish();
  }

  /** The rings that unfinished ranks kept elsewhere, if that place can be seen from here. */
  private static List<Path> spooledRings(RunData run) throws IOException {
    Set<String> spools = new TreeSet<>();
    for (RankData rank : run.ranks.values()) {
      if (!rank.closed && rank.setup.containsKey("spool")) {
        spools.add(rank.setup.get("spool"));
      }
    }
    List<Path> rings = new ArrayList<>();
    for (String spool : spools) {
      // A spool is private to the user who ran the job.
      if (new File(spool).isDirectory() && new File(spool).canRead()) {
        FileNames.list(Path.of(spool)).stream().filter(FileNames::isRing).forEach(rings::add);
      }
    }
    return rings;
  }
}
