package dev.tasklight.profile.internal.storage;

import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.config.TraceOptions;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.merge.Merger;
import dev.tasklight.trace.internal.support.Log;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;

/** The rules of a run's directory: one job at a time, and nothing in it is ever overwritten. */
public final class RunDirectory {
  private RunDirectory() {}

  /** Makes the directory, checks it and locks it. An earlier run there is not touched yet. */
  static RunId reserve(TraceOptions options, RankInfo rankZero, long run) {
    long leastBytes = DiskQuota.MIN_BYTES * rankZero.ranks();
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
      Path directory = options.dir().isEmpty() ? createUnique(name) : Path.of(name);
      boolean isNew = options.dir().isEmpty() || !Files.exists(directory);
      directory =
          (Files.isDirectory(directory) ? directory : Files.createDirectories(directory))
              .toRealPath();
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
        boolean isUsed = !EarlierRun.files(directory, file -> true).isEmpty();
        Mailbox.of(directory).clear();
        String aside = isUsed ? EarlierRun.unusedSubdirectory(directory) : "";
        long freeBytes = directory.toFile().getUsableSpace();
        return new RunId(run, directory.toString(), isNew, aside, freeBytes);
      } catch (IOException | ProfileException e) {
        RunLock.release(directory, run);
        throw e;
      }
    } catch (IOException e) {
      throw ProfileException.of("cannot write a trace to " + name, e);
    }
  }

  /** Lets another job have the directory. */
  static void release(Path directory, long run) {
    try {
      Mailbox.of(directory).clear();
    } catch (IOException aClientIsStillWriting) {
      // It takes its own request back, and the next run here clears the rest.
    }
    RunLock.release(directory, run);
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
      Log.info("the trace is in " + (merge ? shown.resolve(FileNames.MERGED) : shown));
    } catch (IOException | RuntimeException e) {
      Log.warn("the trace is in " + shown + ", not merged: " + ProfileException.reason(e));
    } catch (OutOfMemoryError e) {
      Log.warn(
          "the trace is in "
              + shown
              + ", not merged: the heap is too full; run `tasklight merge "
              + shown
              + "`");
    } finally {
      release(directory, run);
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
