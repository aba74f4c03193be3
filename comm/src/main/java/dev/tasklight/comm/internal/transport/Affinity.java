package dev.tasklight.comm.internal.transport;

import com.sun.jna.NativeLibrary;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;

/** Moves the calling thread between the cores that it may use, and leaves it free to use all. */
public final class Affinity {
  /** The size of glibc's {@code cpu_set_t}. On a host with more cores, nothing is moved. */
  private static final int MASK_BYTES = 128;

  private Affinity() {}

  /**
   * Leaves a core that this thread shares with another, if there are no more runnable threads on
   * the host than this one has cores, so that one of those must be idle. It does nothing in a job
   * that has not needed JNA so far.
   */
  public static void moveToIdleCore() {
    if (Libc.isLoaded()) {
      moveUnlessCrowded(runnableThreads());
    }
  }

  static void moveUnlessCrowded(int runnableThreads) {
    NativeLibrary libc = Libc.process();
    byte[] own = new byte[MASK_BYTES];
    if (call(libc, "sched_getaffinity", own) != 0) {
      return;
    }
    BitSet others = BitSet.valueOf(own);
    int current = libc.getFunction("sched_getcpu").invokeInt(new Object[0]);
    if (current >= 0 && others.cardinality() >= Math.max(2, runnableThreads)) {
      others.clear(current);
      call(libc, "sched_setaffinity", Arrays.copyOf(others.toByteArray(), MASK_BYTES));
      call(libc, "sched_setaffinity", own);
    }
  }

  private static int call(NativeLibrary libc, String function, byte[] mask) {
    return libc.getFunction(function).invokeInt(new Object[] {0, (long) MASK_BYTES, mask});
  }

  /** The number before the slash in "0.20 0.18 0.12 1/80 11206". */
  static int runnableThreads() {
    try (InputStream in = new FileInputStream("/proc/loadavg")) {
      String line = new String(in.readNBytes(128), StandardCharsets.US_ASCII);
      int slash = line.indexOf('/');
      return Integer.parseInt(line, line.lastIndexOf(' ', slash) + 1, slash, 10);
    } catch (IOException | IndexOutOfBoundsException | NumberFormatException unknown) {
      return Integer.MAX_VALUE;
    }
  }
}
