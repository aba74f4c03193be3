package dev.tasklight.internal.task;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Memory that is given up when the heap is full, so that the failure can still be reported. */
public final class HeapReserve {
  /** At least two of G1's regions, which is the unit in which freed memory helps. */
  private static final int BYTES =
      (int) Math.max(2 << 20, Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 1024));

  // Static, because the heap is the JVM's and not a rank's.
  private static final AtomicReference<byte @Nullable []> RESERVE = new AtomicReference<>();

  private HeapReserve() {}

  /** Takes the memory back, if there is room for it. */
  public static void replenish() {
    try {
      if (RESERVE.get() == null) {
        RESERVE.set(new byte[BYTES]);
      }
    } catch (OutOfMemoryError stillFull) {
      // The graph may well fit, and the next one's start tries again.
      return;
    }
  }

  public static void release() {
    RESERVE.set(null);
  }
}
