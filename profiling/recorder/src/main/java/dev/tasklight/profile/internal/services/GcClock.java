package dev.tasklight.profile.internal.services;

import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/**
 * Converts the times of the collector's pauses, which the JVM gives in whole milliseconds since an
 * instant that it does not tell. Not thread-safe.
 *
 * <p>That instant is estimated from the notification of a pause, which the JVM stamps with the wall
 * clock before any thread runs again, so load does not delay it. Both clocks are rounded down to
 * milliseconds, and those errors cancel in the mean of several estimates.
 */
final class GcClock {
  private static final long MS = 1_000_000;

  /** Rounding makes sound estimates differ by a millisecond at most. */
  private static final long OUTLIER_NS = MS + MS / 5;

  /** The latest estimates of the instant, by {@link System#nanoTime}. */
  private final long[] originsNs = new long[64];

  private long estimates;
  private long originNs;

  boolean isSet() {
    return estimates > 0;
  }

  /** Learns that the JVM's clock read {@code jvmMs} when the wall clock read {@code wallMs}. */
  void observe(long jvmMs, long wallMs) {
    originsNs[(int) (estimates++ % originsNs.length)] = (wallMs - jvmMs) * MS - wallAheadNs();
    long[] sorted = Arrays.copyOf(originsNs, (int) Math.min(estimates, originsNs.length));
    Arrays.sort(sorted);
    long medianNs = sorted[(sorted.length - 1) / 2];
    long sumNs = 0;
    int sound = 0;
    for (long estimateNs : sorted) {
      if (Math.abs(estimateNs - medianNs) <= OUTLIER_NS) {
        sumNs += estimateNs - medianNs;
        sound++;
      }
    }
    originNs = medianNs + sumNs / sound;
  }

  /** The middle of that millisecond. */
  long toNanoTime(long jvmMs) {
    return originNs + jvmMs * MS + MS / 2;
  }

  /** The thread may be stopped between two clocks, which can only make the difference smaller. */
  private static long wallAheadNs() {
    long aheadNs = Long.MIN_VALUE;
    for (int i = 0; i < 3; i++) {
      Instant wall = Instant.now();
      long nowNs = System.nanoTime();
      long wallNs = TimeUnit.SECONDS.toNanos(wall.getEpochSecond()) + wall.getNano();
      aheadNs = Math.max(aheadNs, wallNs - nowNs);
    }
    return aheadNs;
  }
}
