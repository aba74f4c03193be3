package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.support.Quantities;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Ranks that run on the same cores of one host. */
public record CoreGroup(List<Integer> ranks, int workers, int cores) {
  /** The groups of the window's ranks. A rank that did not record its cores is in none. */
  public static List<CoreGroup> of(Selection selection) {
    Map<List<String>, List<TracedRank>> sharing = new LinkedHashMap<>();
    for (TracedRank rank : selection.ranks()) {
      String cpus = rank.setup().get("cpus");
      if (cpus != null) {
        sharing
            .computeIfAbsent(
                List.of(rank.setup().getOrDefault("host", ""), cpus), fresh -> new ArrayList<>())
            .add(rank);
      }
    }
    List<CoreGroup> groups = new ArrayList<>();
    sharing.forEach((where, ranks) -> groups.add(of(ranks, where.get(1))));
    return groups;
  }

  /** A container's quota may give the JVMs fewer cores than their affinity list names. */
  private static CoreGroup of(List<TracedRank> ranks, String cpus) {
    Map<String, Long> coresOfJvm = new HashMap<>();
    ranks.forEach(rank -> coresOfJvm.put(jvmOf(rank), setting(rank, "cores")));
    long allowed = coresOfJvm.values().stream().mapToLong(cores -> cores).sum();
    long listed =
        Pattern.compile("(\\d{1,6})(?:-(\\d{1,6}))?")
            .matcher(cpus)
            .results()
            .mapToLong(
                run ->
                    run.group(2) == null
                        ? 1
                        : Long.parseLong(run.group(2)) - Long.parseLong(run.group(1)) + 1)
            .sum();
    return new CoreGroup(
        ranks.stream().map(TracedRank::rank).toList(),
        ranks.stream().mapToInt(TracedRank::workers).sum(),
        (int) Math.max(1, Math.min(allowed, listed)));
  }

  /** The same for the ranks of one JVM, and for no others. */
  public static String jvmOf(TracedRank rank) {
    return rank.setup().get("host") + " " + rank.setup().getOrDefault("pid", "rank " + rank.rank());
  }

  /** A number in a rank's set-up, or 0 if it has none. */
  public static long setting(TracedRank rank, String name) {
    return Math.round(Quantities.number(rank.setup().getOrDefault(name, "")).orElse(0));
  }
}
