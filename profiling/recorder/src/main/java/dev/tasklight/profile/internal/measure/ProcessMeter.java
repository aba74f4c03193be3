package dev.tasklight.profile.internal.measure;

import com.sun.management.OperatingSystemMXBean;
import dev.tasklight.trace.Measurement;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads what the whole JVM uses. */
public final class ProcessMeter {
  /** A class of its own, so that only the ticker waits for these to load. */
  private static final class Beans {
    static final OperatingSystemMXBean SYSTEM =
        (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

    /** Null in a JVM that only interprets. */
    static final @Nullable CompilationMXBean JIT = ManagementFactory.getCompilationMXBean();
  }

  private static volatile long liveBytes;

  private ProcessMeter() {}

  /** Takes note of the heap that is in use after a collection. */
  public static void collected(long usedBytes) {
    liveBytes = usedBytes;
  }

  /** The cores that the process may run on, such as {@code 0-3,8}. */
  public static Optional<String> cpus() {
    return status("Cpus_allowed_list");
  }

  /** Gives 0 where the system does not tell. */
  public static long residentBytes() {
    return Long.parseLong(status("VmRSS").orElse("0").replace(" kB", "")) * 1024;
  }

  static Measurement.ProcessUse read() {
    Runtime jvm = Runtime.getRuntime();
    return new Measurement.ProcessUse(
        Math.max(0, jvm.totalMemory() - jvm.freeMemory()),
        liveBytes,
        residentBytes(),
        Math.max(0, Beans.SYSTEM.getProcessCpuTime()),
        Beans.JIT == null ? 0 : Beans.JIT.getTotalCompilationTime() * 1_000_000);
  }

  private static Optional<String> status(String field) {
    try (InputStream in = new FileInputStream("/proc/self/status")) {
      String text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
      int at = text.indexOf(field);
      return at < 0
          ? Optional.empty()
          : Optional.of(text.substring(at + field.length() + 1, text.indexOf('\n', at)).strip());
    } catch (IOException notLinux) {
      return Optional.empty();
    }
  }
}
