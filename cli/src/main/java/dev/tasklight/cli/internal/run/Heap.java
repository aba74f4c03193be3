package dev.tasklight.cli.internal.run;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chooses the JVM options that size a rank's heap. */
final class Heap {
  private static final int PERCENT_FOR_ALL_RANKS = 75;

  /** From about here the JVM gives up compressed pointers, which our class archive needs. */
  private static final long LARGEST_HEAP_FOR_ARCHIVE = 31L << 30;

  private static final Pattern USERS_LIMIT = Pattern.compile("-Xmx([0-9]{1,18})([kKmMgGtT]?)");

  private Heap() {}

  /** The options for each of that many JVMs on this host. */
  static List<String> options(int jvms, List<String> usersOptions) {
    return options(Memory.read(Path.of("/")), jvms, usersOptions);
  }

  static List<String> options(Memory memory, int jvms, List<String> usersOptions) {
    List<String> options = new ArrayList<>(memory.jvmOptions());
    BigDecimal percent =
        BigDecimal.valueOf(PERCENT_FOR_ALL_RANKS)
            .divide(BigDecimal.valueOf(jvms), 2, RoundingMode.DOWN);
    options.add("-XX:MaxRAMPercentage=" + percent);
    double heap = memory.allowed() * percent.doubleValue() / 100;
    for (String option : usersOptions) {
      Matcher limit = USERS_LIMIT.matcher(option);
      if (limit.matches()) {
        int power = limit.group(2).isEmpty() ? 0 : "kKmMgGtT".indexOf(limit.group(2)) / 2 + 1;
        heap = Long.parseLong(limit.group(1)) * Math.pow(1024, power);
      }
    }
    if (heap > LARGEST_HEAP_FOR_ARCHIVE) {
      // A JVM that rejects the archive it is given shares no classes at all. This names the JDK's
      // own.
      options.add("-XX:SharedArchiveFile=");
    }
    return options;
  }
}
