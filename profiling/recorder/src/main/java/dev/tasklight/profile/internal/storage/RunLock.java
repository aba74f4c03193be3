package dev.tasklight.profile.internal.storage;

import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.support.Log;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Marks a directory as in use, by a file lock that the system frees however the process ends. */
public final class RunLock {
  static final String FILE = "tasklight.lock";

  /** A rank writes its state every second. Where there are no locks, that is the sign of life. */
  private static final long SILENCE_MS = 5_000;

  /** File locks belong to the process, and closing any channel to the file would drop ours. */
  private static final Map<Path, RunLock> HELD = new HashMap<>();

  private final RandomAccessFile file;
  private final long run;
  private boolean finished;

  private RunLock(RandomAccessFile file, long run) {
    this.file = file;
    this.run = run;
  }

  /** Returns false if a running job has the directory. */
  static synchronized boolean take(Path directory, long run) throws IOException {
    RunLock held = HELD.get(directory);
    if (held != null) {
      if (!held.finished) {
        return false;
      }
      release(directory, held.run);
    }
    Path path = directory.resolve(FILE);
    // Ours is always empty, and is deleted at the end.
    if (path.toFile().length() > 0 || Files.isSymbolicLink(path)) {
      throw new FileAlreadyExistsException(path.toString());
    }
    RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
    // A job that ends removes the file and then unlocks it. A lock on a removed file excludes
    // nobody.
    if (!tryLock(file, directory, false) || !Files.exists(path)) {
      file.close();
      return false;
    }
    HELD.put(directory, new RunLock(file, run));
    return true;
  }

  public static synchronized boolean isLive(Path anyDirectory) throws IOException {
    Path directory = anyDirectory.toRealPath();
    RunLock held = HELD.get(directory);
    if (held != null || !Files.exists(directory.resolve(FILE))) {
      return held != null && !held.finished;
    }
    try (RandomAccessFile file = new RandomAccessFile(directory.resolve(FILE).toFile(), "r")) {
      return !tryLock(file, directory, true);
    }
  }

  /** Lets this process take the directory again, even if the run is never merged. */
  public static synchronized void markFinished(Path directory, long run) {
    RunLock held = HELD.get(directory);
    if (held != null && held.run == run) {
      held.finished = true;
    }
  }

  public static synchronized void release(Path directory, long run) {
    RunLock held = HELD.get(directory);
    if (held != null && held.run == run) {
      HELD.remove(directory);
      try (held.file) {
        Files.deleteIfExists(directory.resolve(FILE));
      } catch (IOException e) {
        Log.warn("cannot remove " + directory.resolve(FILE) + ": " + ProfileException.reason(e));
      }
    }
  }

  private static boolean tryLock(RandomAccessFile file, Path directory, boolean shared) {
    try {
      return file.getChannel().tryLock(0, 1, shared) != null;
    } catch (OverlappingFileLockException heldByAnotherClassLoader) {
      return false;
    } catch (IOException noLocksHere) {
      long writtenMs = directory.resolve(FileNames.part(0, "state")).toFile().lastModified();
      return System.currentTimeMillis() - writtenMs > SILENCE_MS;
    }
  }
}
