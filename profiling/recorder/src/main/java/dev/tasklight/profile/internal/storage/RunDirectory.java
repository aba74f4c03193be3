package dev.tasklight.profile.internal.storage;

import dev.tasklight.profile.internal.Console;
import dev.tasklight.profile.internal.ProfileException;
import dev.tasklight.profile.internal.RankInfo;
import dev.tasklight.profile.internal.config.TraceOptions;
import dev.tasklight.profile.internal.steering.ControlServer;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.read.Merger;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The rules of a run's directory: one job at a time, and nothing in it is ever overwritten. */
public final class RunDirectory {
  private static final Set<String> PAGES = Set.of("trace.html", "trace-window.html");
  private static final String PAGE_MARK = "<meta name=\"generator\" content=\"Tasklight\">";
  private static final int PAGE_HEAD_BYTES = 256;

  private RunDirectory() {}

  /** Makes the directory, locks it, and moves an earlier run aside. Returns its real path. */
  public static Path claim(TraceOptions options, RankInfo rankZero, long run) {
    long leastBytes = Share.MIN_BYTES * rankZero.ranks();
    if (options.maxBytes() >= 0 && options.maxBytes() < leastBytes) {
      throw new ProfileException(
          "max-size is too small: this job needs at least " + leastBytes / 1000 + "kB");
    }
    String job =
        rankZero.jobId().isEmpty()
            ? Long.toString(ProcessHandle.current().pid())
            : rankZero.jobId();
    String name =
        options.dir().isEmpty() ? defaultName(rankZero) : options.dir().replace("%j", safe(job));
    try {
      Path directory = options.dir().isEmpty() ? createUnique(name) : create(Path.of(name));
      directory = directory.toRealPath();
      if (!Files.isWritable(directory)) {
        throw new AccessDeniedException(name);
      }
      if (!RunLock.take(directory, run)) {
        throw new ProfileException(
            "a running job is writing its trace to "
                + name
                + "; choose another dir=, or put %j in it");
      }
      try {
        RingFiles.checkSpool(run, directory, options.spool());
        moveAside(directory, file -> true);
        ControlServer.clear(directory);
      } catch (IOException | ProfileException e) {
        RunLock.release(directory, run);
        throw e;
      }
      return directory;
    } catch (IOException e) {
      throw ProfileException.of("cannot write a trace to " + name, e);
    }
  }

  /** Moves the chosen files of an earlier run into a new subdirectory. Others' files stay. */
  static void moveAside(Path directory, Predicate<Path> chosen) throws IOException {
    List<Path> earlier = new ArrayList<>();
    for (Path file : FileNames.list(directory)) {
      if (hasOurName(file) && chosen.test(file)) {
        if (!FileNames.isOursOrEmpty(file)) {
          throw new ProfileException(
              file + " is in the way, and is not a trace; choose another dir=");
        }
        earlier.add(file);
      } else if (chosen.test(file) && isPageOfARun(file)) {
        earlier.add(file);
      }
    }
    if (!earlier.isEmpty()) {
      Path aside = createUnique(directory.resolve("earlier").toString());
      for (Path file : earlier) {
        Files.move(file, aside.resolve(file.getFileName()));
      }
      Console.say("moved the run that was in " + directory + " to " + aside);
    }
  }

  /** Gives the directory up, and says where the trace is. A failed merge loses nothing. */
  public static void finish(Path directory, long run, boolean merge) {
    Path here = Path.of("").toAbsolutePath();
    Path shown =
        directory.startsWith(here) && !directory.equals(here)
            ? here.relativize(directory)
            : directory;
    try {
      if (merge) {
        merge(directory, run);
      }
      Console.say("the trace is in " + (merge ? shown.resolve(FileNames.MERGED) : shown));
    } catch (IOException | RuntimeException e) {
      Console.say("the trace is in " + shown + ", not merged: " + ProfileException.reason(e));
    } catch (OutOfMemoryError e) {
      Console.say(
          "the trace is in "
              + shown
              + ", not merged: the heap is too full; run `tasklight merge "
              + shown
              + "`");
    } finally {
      clearMailbox(directory);
      RunLock.release(directory, run);
    }
  }

  private static void clearMailbox(Path directory) {
    try {
      ControlServer.clear(directory);
    } catch (IOException aClientIsStillWriting) {
      // It takes its own request back, and the next run here clears the rest.
      return;
    }
  }

  /**
   * Merges the run and, if nothing was amiss, removes its parts. Where there are no locks, another
   * job may take the directory during a long merge, so a file's name does not show whose it is.
   */
  private static void merge(Path directory, long run) throws IOException {
    Path merged = directory.resolve(FileNames.MERGED);
    if (Merger.merge(directory, merged)) {
      for (Path file : FileNames.list(directory)) {
        if (FileNames.isPart(file) && FileNames.isOfRun(file, run)) {
          Files.delete(file);
        }
      }
    }
  }

  /** What {@code tasklight view DIR} wrote would otherwise seem to show the new run. */
  private static boolean isPageOfARun(Path file) throws IOException {
    if (!PAGES.contains(file.getFileName().toString())
        || !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
        || !Files.isReadable(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(PAGE_HEAD_BYTES), StandardCharsets.UTF_8).contains(PAGE_MARK);
    }
  }

  private static boolean hasOurName(Path file) {
    Path finalName = file.resolveSibling(file.getFileName().toString().replace(".tmp", ""));
    return FileNames.isPart(finalName)
        || FileNames.isRing(finalName)
        || file.endsWith(FileNames.MERGED);
  }

  private static Path create(Path directory) throws IOException {
    return Files.isDirectory(directory) ? directory : Files.createDirectories(directory);
  }

  private static Path createUnique(String name) throws IOException {
    for (int attempt = 1; ; attempt++) {
      Path path = Path.of(attempt == 1 ? name : name + "-" + attempt);
      if (path.toFile().mkdir()) {
        return path;
      }
      if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
        // Fails too, but says why.
        return Files.createDirectory(path);
      }
    }
  }

  private static String defaultName(RankInfo rankZero) {
    String time = LocalDateTime.now(ZoneId.systemDefault()).withNano(1).toString();
    return "tasklight-"
        + safe(rankZero.program())
        + "-"
        + time.substring(0, time.indexOf('.')).replace("-", "").replace(":", "").replace('T', '-');
  }

  private static String safe(String name) {
    return name.replaceAll("[^A-Za-z0-9._-]", "_");
  }
}
