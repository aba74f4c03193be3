package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.diagnose.Diagnosis.Trial;
import dev.tasklight.analysis.internal.diagnose.Rivals.Owner;
import dev.tasklight.analysis.internal.diagnose.Rivals.Rival;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.metrics.BodyTimes;
import dev.tasklight.analysis.internal.metrics.ByPlace;
import dev.tasklight.analysis.internal.metrics.CoreGroup;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.support.Units;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The finding that workers could run, and had no core. */
final class StarvedFinding {
  /** A smaller part of the workers' time is not worth a replay. */
  private static final double LEAST_PART = 0.05;

  private static final int MOST_RIVALS = 3;

  private final Diagnosis run;
  private final ExecutedGraph graph;
  private final BodyTimes bodies;

  /**
   * The runtime's part of the wait between small tasks is left to them: it shrinks as they grow.
   */
  private final long betweenNs;

  private final long starvedNs;
  private final List<Rival> rivals;

  StarvedFinding(Diagnosis run, Rivals rivals) {
    this.run = run;
    graph = run.graph;
    bodies = run.bodies;
    betweenNs =
        run.tasksAreSmall() && !isCrowded(graph) ? run.displacedNs() : bodies.starvedBetweenNs();
    starvedNs = bodies.total().starvedNs() + betweenNs;
    this.rivals = rivals.between(graph.startNs(), graph.startNs() + graph.wallNs());
  }

  void add() {
    if (run.share(starvedNs) >= LEAST_PART && run.mayGain(starvedNs)) {
      ByPlace<Double> onCore = new ByPlace<>(graph, place -> 1 - bodies.at(place).starvedPart());
      // The replay shortens every delay before a task, but only the measured wait can be saved.
      run.attempt(
              scenario ->
                  scenario
                      .scaled(onCore::ofTask)
                      .withDispatchScaled(
                          Math.max(0, 1 - (double) betweenNs / Math.max(1, run.betweenNs()))),
              () -> run.mendedNs() - starvedNs)
          .ifPresent(this::add);
    }
  }

  private static boolean isCrowded(ExecutedGraph graph) {
    return CoreGroup.of(graph.selection()).stream()
        .anyMatch(group -> group.workers() > group.cores());
  }

  private void add(Trial trial) {
    TracedRank rank =
        Collections.max(
            graph.selection().ranks(),
            Comparator.comparingLong(
                each ->
                    bodies.ofRank(each.rank()).starvedNs()
                        + (betweenNs == 0 ? 0 : bodies.starvedBetweenNs(each.rank()))));
    CoreGroup group =
        CoreGroup.of(graph.selection()).stream()
            .filter(each -> each.ranks().contains(rank.rank()))
            .findFirst()
            .orElse(
                new CoreGroup(
                    List.of(rank.rank()), rank.workers(), (int) CoreGroup.setting(rank, "cores")));
    String observed =
        String.format(
            "Workers wait for a core, for %s in all, or %s of their time%s, with %s on %s for %s.",
            Units.time(starvedNs),
            Units.percent(run.share(starvedNs), 1),
            run.report.ranks() > 1 ? ", and longest on rank " + rank.rank() : "",
            Units.count(group.workers(), "worker"),
            Units.count(group.cores(), "core"),
            Wording.ranks(group.ranks()));
    String evidence =
        "With a core for each, the run would take " + run.timeAfter(trial.share()) + ".";
    Diagnosis.Draft draft = run.accept(Kind.STARVED, trial).onRank(rank.rank());
    if (group.workers() > group.cores()) {
      draft.add(
          observed,
          evidence,
          "Give the job more cores, and check how the launcher binds ranks. Fewer --threads would do the same work on these.");
    } else {
      addWithRivals(draft.rankedLowerBy(trial.added() * byCompiler()), observed, evidence);
    }
  }

  /** The CPU time of the job's threads, less that of its workers while they were busy. */
  private long otherThreadsNs() {
    long workersNs =
        bodies.total().cpuNs() + Math.round(run.betweenNs() * run.onCoreBetweenTasks());
    long processNs = run.process.cpuNs(graph.startNs(), graph.startNs() + graph.wallNs());
    return Math.max(0, processNs - workersNs);
  }

  private long cpuNsOf(Predicate<Rival> which) {
    return rivals.stream().filter(which).mapToLong(Rival::cpuNs).sum();
  }

  /** The part of the wait that the JIT can have caused. Nearly every short run has some of this. */
  private double byCompiler() {
    return (double) cpuNsOf(rival -> rival.owner() == Owner.JIT)
        / Math.max(Math.max(1, starvedNs), cpuNsOf(rival -> true));
  }

  /**
   * There were cores enough, so something else had them. While a worker waits, another thread
   * computes on its core. So threads that computed for much less than the wait were not its cause.
   */
  private void addWithRivals(Diagnosis.Draft draft, String observed, String replayed) {
    long namedNs = cpuNsOf(rival -> true);
    long othersNs = Math.max(namedNs, otherThreadsNs());
    String evidence =
        String.format(
            "%s Besides running tasks the job computed for %s%s.",
            replayed,
            Units.time(othersNs),
            rivals.isEmpty()
                ? ""
                : rivals.stream()
                    .limit(MOST_RIVALS)
                    .map(rival -> Units.time(rival.cpuNs()) + " in " + describe(rival))
                    .collect(Collectors.joining(", ", ": ", "")));
    String advice;
    if (2 * othersNs <= starvedNs) {
      advice =
          "The job's own threads computed too little to explain that. Look for other processes with 'top' on the host, or for a CPU quota.";
    } else if (2 * namedNs <= Math.min(othersNs, starvedNs)) {
      advice =
          "The trace does not show which threads did most of that. Watch the job with 'top -H'.";
    } else {
      advice =
          Stream.of(Owner.values())
              .filter(owner -> 2 * cpuNsOf(rival -> rival.owner() == owner) > namedNs)
              .map(StarvedFinding::adviceOn)
              .findFirst()
              .orElse("No one kind of thread did most of that. Leave them a core between them.");
    }
    draft.add(observed, evidence, advice);
  }

  private static String describe(Rival rival) {
    return switch (rival.owner()) {
      case JIT -> "the JIT";
      case COLLECTOR -> "the collector";
      case TASKLIGHT -> "Tasklight's background threads";
      case PROGRAM ->
          rival.name().equals("java")
              ? "the main thread and native threads that it started"
              : "threads named '" + rival.name() + "'";
    };
  }

  private static String adviceOn(Owner owner) {
    return switch (owner) {
      case JIT -> "Leave the JIT a core, or run for longer, since its work ends.";
      case COLLECTOR -> "Leave the collector a core, allocate less, or give the JVM more heap.";
      case TASKLIGHT -> "Leave those threads a core, or record less.";
      case PROGRAM ->
          "Limit the threads of the program and its libraries, such as those of a parallel stream or a threaded BLAS, or move their work into tasks.";
    };
  }
}
