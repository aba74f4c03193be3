package dev.tasklight.profile.internal.measure;

import dev.tasklight.trace.Measurement;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads the CPU time of the process's threads that are not workers, to show who had the cores that
 * workers waited for. It asks Linux, since the JVM lists neither its compilers and collectors nor
 * the threads of native libraries. Not thread-safe.
 */
final class OtherThreadsMeter {
  private static final File THREADS = new File("/proc/self/task");

  // A reading opens a file for each thread, so readings get rarer as the run goes on.
  private static final long SHORTEST_PERIOD_NS = 50_000_000;
  private static final long LONGEST_PERIOD_NS = 1_000_000_000;
  private static final int PERIODS_PER_UPTIME = 5;
  private static final long LEAST_PERIOD_NS_PER_THREAD = 2_000_000;

  /** More would keep the ticker from its other work for too long. */
  private static final int MOST_THREADS = 2048;

  private static final int MOST_NAMES = 6;

  private final byte[] line = new byte[64];
  private final long startNs = System.nanoTime();
  private Map<String, Long> cpuNsById = Map.of();
  private long readNs = startNs;
  private long dueNs = startNs;

  /** Linux's id of the calling thread, or the empty string. */
  static String currentId() {
    try {
      return String.valueOf(Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName());
    } catch (IOException | UnsupportedOperationException notLinux) {
      return "";
    }
  }

  boolean isDue() {
    return System.nanoTime() - dueNs >= 0;
  }

  /** What the busiest threads have used since the last call. The first call gives nothing. */
  List<Measurement.OtherThreads> read(Set<String> workerIds) {
    String[] ids = THREADS.list();
    int count = ids == null ? 0 : ids.length;
    Map<String, Long> before = cpuNsById;
    Map<String, Long> gainNsByName = new HashMap<>();
    cpuNsById = new HashMap<>();
    for (int i = 0; ids != null && i < count && count <= MOST_THREADS; i++) {
      long cpuNs = workerIds.contains(ids[i]) ? 0 : cpuNs(ids[i]);
      long gainNs = cpuNs - before.getOrDefault(ids[i], 0L);
      cpuNsById.put(ids[i], cpuNs);
      String name = gainNs > 0 && !before.isEmpty() ? name(ids[i]) : "";
      if (!name.isEmpty()) {
        gainNsByName.put(name, gainNsByName.getOrDefault(name, 0L) + gainNs);
      }
    }
    long periodNs = System.nanoTime() - readNs;
    readNs += periodNs;
    long restNs = Math.min(LONGEST_PERIOD_NS, (readNs - startNs) / PERIODS_PER_UPTIME);
    dueNs =
        readNs + Math.max(Math.max(SHORTEST_PERIOD_NS, restNs), count * LEAST_PERIOD_NS_PER_THREAD);
    return busiest(gainNsByName, periodNs);
  }

  /** Leaves out those that had under a hundredth of a core. */
  private static List<Measurement.OtherThreads> busiest(Map<String, Long> gains, long periodNs) {
    List<Measurement.OtherThreads> busy = new ArrayList<>();
    for (Map.Entry<String, Long> gain : gains.entrySet()) {
      if (100 * gain.getValue() >= periodNs) {
        busy.add(new Measurement.OtherThreads(gain.getKey(), gain.getValue(), periodNs));
      }
    }
    if (busy.size() > MOST_NAMES) {
      busy.sort((a, b) -> Long.compare(b.cpuNs(), a.cpuNs()));
      return busy.subList(0, MOST_NAMES);
    }
    return busy;
  }

  private long cpuNs(String id) {
    return Schedstat.cpuNs(line, readLine(id, "schedstat"));
  }

  /** The threads of a pool differ only in their numbers, so each number becomes a star. */
  private String name(String id) {
    int length = readLine(id, "comm");
    int kept = 0;
    for (int at = 0; at < length && line[at] != '\n'; at++) {
      byte next = line[at] >= '0' && line[at] <= '9' ? (byte) '*' : line[at];
      if (next != '*' || kept == 0 || line[kept - 1] != '*') {
        line[kept++] = next;
      }
    }
    return new String(line, 0, kept, StandardCharsets.UTF_8);
  }

  private int readLine(String id, String file) {
    try (InputStream in = new FileInputStream(new File(new File(THREADS, id), file))) {
      return in.read(line);
    } catch (IOException theThreadHasEnded) {
      return 0;
    }
  }
}
