package dev.tasklight.workloads.internal.harness;

import java.util.Locale;

/** Refuses a problem that cannot fit, before it has filled the heap. */
public final class Memory {
  private static final double MIB = 1 << 20;

  private Memory() {}

  public static void require(double bytes, String what, String otherRemedy) {
    long heap = Runtime.getRuntime().maxMemory();
    if (bytes > heap) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "%s needs about %.0f MiB on a rank, and the heap holds %.0f MiB; raise -Xmx or %s",
              what,
              bytes / MIB,
              heap / MIB,
              otherRemedy));
    }
  }
}
