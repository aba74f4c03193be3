package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.window.RunOutcome;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** How a job was set up, and what its trace leaves out. */
final class RunSetup {
  /** These differ between any two runs. */
  private static final Set<String> INCIDENTAL =
      Set.of("pid", "job", "clock_read_ns", "thread_setup_ns", "profile");

  private RunSetup() {}

  static Map<String, String> setup(Selection selection) {
    Map<String, Set<String>> values = new TreeMap<>();
    for (TracedRank rank : selection.ranks()) {
      Map<String, String> own = new HashMap<>(rank.setup());
      own.keySet().removeAll(INCIDENTAL);
      if (rank.state() != TracedRank.State.MISSING) {
        own.put("threads", Integer.toString(rank.workers()));
      }
      own.forEach(
          (name, value) -> values.computeIfAbsent(name, fresh -> new TreeSet<>()).add(value));
    }
    Map<String, String> setup = new LinkedHashMap<>();
    values.forEach((name, all) -> setup.put(name, String.join(", ", all)));
    return setup;
  }

  static List<String> caveats(ExecutedGraph graph, long tasks) {
    Selection selection = graph.selection();
    Trace trace = selection.trace();
    List<String> caveats = new ArrayList<>();
    if (!selection.isWhole()) {
      caveats.add(
          String.format(
              "This is the window from %s to %s on %s.",
              Units.time(selection.fromNs()),
              Units.time(selection.toNs()),
              Wording.ranks(selection.ranks().stream().map(TracedRank::rank).toList())));
    }
    if (tasks == 0
        && !trace.templates().isEmpty()
        && (selection.cutsStart() || selection.cutsEnd())) {
      caveats.add(
          "It holds no task. Its times count from when recording began, not from the first task,"
              + " and the trace ends at "
              + Units.time(trace.endNs())
              + ".");
    }
    caveats.addAll(RunOutcome.ofIncompleteRanks(selection));
    loss(selection, TracedRank.Gap.Cause.SIZE_LIMIT)
        .ifPresent(
            loss ->
                caveats.add("The size limit dropped " + loss + " A larger max-size= keeps more."));
    loss(selection, TracedRank.Gap.Cause.DISK_FAILURE)
        .ifPresent(loss -> caveats.add("A failing disk dropped " + loss));
    if (!trace.damage().isEmpty()) {
      caveats.add("The trace is damaged: 'tasklight check' says where.");
    }
    if (tasks > 0 && !trace.measured().contains(Measurement.Kind.TASK_TIME)) {
      caveats.add(
          "This trace did not measure CPU time, locks, callbacks, backlog or the JIT, so no finding can name them.");
    } else if (tasks > 0 && !trace.measured().contains(Measurement.Kind.CORE_WAIT)) {
      caveats.add(
          "The system did not tell when workers waited for a core, so that counts as blocked.");
    }
    if (graph.wasPaused()) {
      caveats.add("Recording was off for part of the time.");
    }
    List<String> excluded =
        trace.templates().stream()
            .filter(TracedTemplate::excluded)
            .map(graph.labels()::of)
            .toList();
    if (!excluded.isEmpty()) {
      caveats.add(
          "A filter left out the tasks of "
              + String.join(", ", excluded)
              + ". Their time cannot be told from the runtime's, so both count as unrecorded.");
    }
    return caveats;
  }

  /** How many events one cause dropped, of which ranks, and when. */
  private static Optional<String> loss(Selection selection, TracedRank.Gap.Cause cause) {
    List<TracedRank.Gap> gaps =
        selection.ranks().stream()
            .flatMap(rank -> rank.gaps().stream())
            .filter(gap -> gap.cause() == cause)
            .toList();
    if (gaps.isEmpty()) {
      return Optional.empty();
    }
    List<Integer> ranks =
        selection.ranksWhere(rank -> rank.gaps().stream().anyMatch(gap -> gap.cause() == cause));
    return Optional.of(
        String.format(
            "%s of %s, from %s to %s. The figures here leave them out.",
            Units.count(gaps.stream().mapToLong(TracedRank.Gap::droppedEvents).sum(), "event"),
            Wording.ranks(ranks),
            Units.time(gaps.stream().mapToLong(TracedRank.Gap::fromNs).min().orElseThrow()),
            Units.time(gaps.stream().mapToLong(TracedRank.Gap::toNs).max().orElseThrow())));
  }
}
