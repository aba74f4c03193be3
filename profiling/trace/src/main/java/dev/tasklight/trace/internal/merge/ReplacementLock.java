package dev.tasklight.trace.internal.merge;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets one merge at a time look at a trace and replace it. Otherwise a merge of a running job could
 * find nothing worth keeping, and then rename its file over the final trace that came just after.
 *
 * <p>The lock is on a file beside the trace, because the trace itself is replaced, and because a
 * process loses its lock on a file whenever it closes that file after reading it.
 */
public final class ReplacementLock {
  private static final long POLL_NS = 10_000_000;

  /** What is done under the lock. */
  public interface Replacement {
    void run() throws IOException;
  }

  private ReplacementLock() {}

  /** Synchronized, since a file lock does not keep the threads of one process apart. */
  public static synchronized void hold(Path trace, Replacement replacement) throws IOException {
    Path path = Path.of(trace + ".merging");
    while (true) {
      Optional<Object> before = identityOf(path);
      try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
        // A holder removes the file before it unlocks, so a lock on a removed file is no lock.
        if (tryLock(file) && before.isPresent() && before.equals(identityOf(path))) {
          try {
            replacement.run();
            return;
          } finally {
            // Our lock file is always empty. If a user's file has that name, it must stay.
            if (file.length() == 0) {
              Files.deleteIfExists(path);
            }
          }
        }
      }
      if (before.isPresent()) {
        LockSupport.parkNanos(POLL_NS);
      }
    }
  }

  private static boolean tryLock(RandomAccessFile file) {
    try {
      return file.getChannel().tryLock() != null;
    } catch (IOException fileSystemHasNoLocks) {
      return true;
    }
  }

  private static Optional<Object> identityOf(Path path) throws IOException {
    try {
      Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
      return Optional.of(key != null ? key : path);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }
}
