package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.diagnose.Diagnosis.Trial;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.metrics.BodyTime;
import dev.tasklight.analysis.internal.metrics.BodyTimes;
import dev.tasklight.analysis.internal.metrics.CoreGroup;
import dev.tasklight.analysis.internal.metrics.Place;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.support.Units;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The finding that workers could run, and had no core. */
final class StarvedFinding {
  /** A smaller part of the workers' time is not worth a replay. */
  private static final double LEAST_PART = 0.05;

  private final Diagnosis run;
  private final ExecutedGraph graph;
  private final BodyTimes bodies;

  /** Between small tasks the wait is left to their own finding, since it shrinks as they grow. */
  private final long betweenNs;

  private final long starvedNs;

  StarvedFinding(Diagnosis run) {
    this.run = run;
    graph = run.graph;
    bodies = run.bodies;
    betweenNs = run.tasksAreSmall() && !isCrowded(graph) ? 0 : bodies.starvedBetweenNs();
    starvedNs = bodies.total().starvedNs() + betweenNs;
  }

  void add() {
    if (run.share(starvedNs) >= LEAST_PART && run.mayGain(starvedNs)) {
      run.attempt(
              scenario ->
                  scenario
                      .scaled(task -> 1 - bodies.at(Place.of(graph, task)).starvedPart())
                      .withDispatchScaled(betweenNs == 0 ? 1 : run.onCoreBetweenTasks()),
              0)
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
            Comparator.comparingLong(each -> bodies.ofRank(each.rank()).starvedNs()));
    CoreGroup group =
        CoreGroup.of(graph.selection()).stream()
            .filter(each -> each.ranks().contains(rank.rank()))
            .findFirst()
            .orElse(
                new CoreGroup(
                    List.of(rank.rank()), rank.workers(), (int) CoreGroup.setting(rank, "cores")));
    String observed =
        String.format(
            "Workers wait for a core, for %s in all: on rank %s for %s of their tasks' time, with %s on %s for %s.",
            Units.time(starvedNs),
            rank.rank(),
            Units.percent(bodies.ofRank(rank.rank()).fraction(BodyTime::starvedNs), 1),
            Units.count(group.workers(), "worker"),
            Units.count(group.cores(), "core"),
            Wording.ranks(group.ranks()));
    String evidence =
        "Replayed with a core for each, the run takes " + run.timeAfter(trial.share()) + ".";
    Diagnosis.Draft draft = run.accept(Kind.STARVED, trial).onRank(rank.rank());
    if (group.workers() > group.cores()) {
      draft.add(
          observed,
          evidence,
          "Give the job more cores, and check how the launcher binds ranks. Fewer --threads would do the same work on these.");
    } else {
      addWithRivals(draft.rankedLowerBy(trial.added() * byCompiler()), group, observed, evidence);
    }
  }

  /**
   * The part of the wait that the JIT can have caused. A compiler that takes turns with a worker
   * has the core for half of its time. Nearly every short run has some of this. The JIT's time
   * includes its own waits for a core, so the job's CPU time is a limit too.
   */
  private double byCompiler() {
    return Math.min(1, Math.min(run.compileNs() / 2.0, (double) othersNs()) / starvedNs);
  }

  /** The CPU time of the job's threads, less that of its workers while they were busy. */
  private long othersNs() {
    long workersNs =
        bodies.total().cpuNs() + Math.round(run.betweenNs() * run.onCoreBetweenTasks());
    long processNs = run.process.cpuNs(graph.startNs(), graph.startNs() + graph.wallNs());
    return Math.max(0, processNs - workersNs);
  }

  /**
   * There were cores enough, so the JVM's own CPU time tells whether the job or another process had
   * them. The trace does not split that time by thread, so the program's threads are blamed only
   * for what the JIT, the collector and idle workers cannot have used.
   */
  private void addWithRivals(
      Diagnosis.Draft draft, CoreGroup group, String observed, String evidence) {
    long othersNs = othersNs();
    long pausedNs = run.report.gc().totalNs();
    long programNs = othersNs - run.compileNs() - pausedNs * group.cores() - run.time.idleNs();
    String advice;
    if (2 * othersNs <= starvedNs) {
      advice =
          "The job's own threads computed too little to explain that. Look for other processes with 'top' on the host, or for a CPU quota.";
    } else if (2 * programNs > Math.min(othersNs, starvedNs)) {
      advice =
          "Look for threads that the program or a library starts, such as those of a parallel stream or a threaded BLAS. Limit them, or use fewer --threads.";
    } else {
      advice =
          "Other threads of the job had the cores. The JIT's and the collector's may be among them, and 'top -H' shows which. Leave them a core, or run for longer if it is the JIT.";
    }
    draft.add(
        observed,
        String.format(
            "%s Besides running tasks the job computed for %s. The JIT's threads were at work for %s in all, which includes their own waits for a core%s.",
            evidence,
            Units.time(othersNs),
            Units.time(run.compileNs()),
            pausedNs == 0 ? "" : ", and collections took " + Units.time(pausedNs)),
        advice);
  }
}
