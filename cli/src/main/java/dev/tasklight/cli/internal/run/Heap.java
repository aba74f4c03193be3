package dev.tasklight.cli.internal.run;

import dev.tasklight.trace.internal.support.Launcher;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Chooses the JVM options that size a rank's heap. Only the rank's own host knows its memory, the
 * job's limit there, and how many ranks the launcher has put on it. So wherever that can differ
 * from the command's host, a shell runs {@link #main} just before it starts the rank.
 */
public final class Heap {
  private static final int PERCENT_FOR_ALL_RANKS = 75;

  /** Three ranks get 25% each, which is also what plain {@code java} takes. */
  private static final int RANKS_IF_UNKNOWN = 3;

  /** From about here the JVM gives up compressed pointers, which our class archive needs. */
  private static final long LARGEST_HEAP_FOR_ARCHIVE = 31L << 30;

  private static final Pattern USERS_LIMIT = Pattern.compile("-Xmx([0-9]{1,18})([kKmMgGtT]?)");

  private Heap() {}

  /** Takes the user's JVM options, and prints ours for the rank that this process stands for. */
  public static void main(String[] usersOptions) {
    OptionalInt local;
    try {
      local = Launcher.of(System.getenv()).localRanks(System.getenv());
    } catch (IllegalArgumentException rankWillReportIt) {
      local = OptionalInt.empty();
    }
    int ranks = Math.max(1, local.orElse(RANKS_IF_UNKNOWN));
    System.out.println(String.join(" ", options(ranks, List.of(usersOptions))));
  }

  /** The options for each of that many JVMs on this host. They follow the class archive's. */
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
