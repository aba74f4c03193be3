package dev.tasklight.profile.internal.measure;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.jspecify.annotations.Nullable;

/** How long one thread has waited for a core, as Linux counts it. Reading allocates nothing. */
final class RunQueueClock {
  private static final String FILE = "/proc/thread-self/schedstat";

  private final byte[] line = new byte[64];
  private final @Nullable RandomAccessFile file = open();
  private long waitedNs;

  static boolean isAvailable() {
    return new File(FILE).canRead();
  }

  /** The total for the thread that made this. It stands still if the file cannot be read. */
  long waitedNs() {
    if (file == null) {
      return 0;
    }
    try {
      file.seek(0);
      waitedNs = Schedstat.waitedNs(line, file.read(line));
      return waitedNs;
    } catch (IOException closed) {
      return waitedNs;
    }
  }

  void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      // It was only read, so nothing is lost.
    }
  }

  private static @Nullable RandomAccessFile open() {
    try {
      return new RandomAccessFile(FILE, "r");
    } catch (IOException notLinux) {
      return null;
    }
  }
}
