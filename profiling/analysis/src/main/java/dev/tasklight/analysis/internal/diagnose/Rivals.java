package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The pass that notes which threads of the job, other than its workers, had the cores. */
final class Rivals implements TraceVisitor {
  /** Whose threads they are, by the names that HotSpot and Tasklight give theirs. */
  enum Owner {
    JIT("C* Compiler", "JVMCI", "Sweeper thread"),
    COLLECTOR("GC Thread", "G* ", "VM Thread", "ZWorker", "ZDriver", "XWorker", "Shenandoah"),
    TASKLIGHT("tasklight-", "JFR ", "Notification Th"),
    PROGRAM;

    @SuppressWarnings("ImmutableEnumChecker") // The list never changes.
    private final List<String> prefixes;

    Owner(String... prefixes) {
      this.prefixes = List.of(prefixes);
    }

    /** A native library's thread has the name of the worker or the main thread that started it. */
    static Owner of(String name) {
      return name.startsWith("tasklight-*-w") || name.startsWith("tasklight-*-m")
          ? PROGRAM
          : Stream.of(values())
              .filter(owner -> owner.prefixes.stream().anyMatch(name::startsWith))
              .findFirst()
              .orElse(PROGRAM);
    }
  }

  /** The JVM's or Tasklight's threads of one owner, or the program's threads of one name. */
  record Rival(Owner owner, String name, long cpuNs) {}

  private record Reading(long endNs, Measurement.OtherThreads used) {}

  private final List<Reading> readings = new ArrayList<>();

  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    if (measurement instanceof Measurement.OtherThreads used) {
      readings.add(new Reading(timeNs, used));
    }
  }

  /** The busiest comes first. A period that is partly outside the stretch counts in proportion. */
  List<Rival> between(long fromNs, long toNs) {
    Map<String, Rival> rivals = new TreeMap<>();
    for (Reading reading : readings) {
      Measurement.OtherThreads used = reading.used();
      long insideNs =
          Math.min(toNs, reading.endNs()) - Math.max(fromNs, reading.endNs() - used.periodNs());
      if (insideNs > 0) {
        Owner owner = Owner.of(used.name());
        String name = owner == Owner.PROGRAM ? used.name() : "";
        long cpuNs = Math.round((double) used.cpuNs() * insideNs / used.periodNs());
        rivals.merge(
            owner + name,
            new Rival(owner, name, cpuNs),
            (a, b) -> new Rival(owner, name, a.cpuNs() + b.cpuNs()));
      }
    }
    return rivals.values().stream()
        .sorted(Comparator.comparingLong(Rival::cpuNs).reversed())
        .toList();
  }
}
