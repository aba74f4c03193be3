package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.diagnose.Diagnosis.Trial;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.metrics.BodyTime;
import dev.tasklight.analysis.internal.metrics.BodyTimes;
import dev.tasklight.analysis.internal.metrics.CoreGroup;
import dev.tasklight.analysis.internal.metrics.Place;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.replay.Locks;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.support.Units;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/** The findings on what happens inside tasks' bodies. */
final class BodyFindings {
  /** A smaller part of the tasks' time is not worth a replay. */
  private static final double LEAST_PART = 0.05;

  /**
   * Tasks have settled if the last fifth is no more than this many times faster than the middle.
   */
  private static final double SETTLED = 1.5;

  private final Diagnosis run;
  private final ExecutedGraph graph;
  private final BodyTimes bodies;

  BodyFindings(Diagnosis run) {
    this.run = run;
    graph = run.graph;
    bodies = run.bodies;
  }

  void lock() {
    if (bodies.total().fraction(BodyTime::lockNs) >= LEAST_PART) {
      Locks locks = new Locks(graph, bodies);
      run.attempt(scenario -> scenario.withoutLockWaits(locks), computingNs())
          .ifPresent(this::lock);
    }
  }

  private void lock(Trial trial) {
    TracedTemplate worst = run.templateWithMost(template -> bodies.of(template).lockNs());
    BodyTime body = bodies.of(worst);
    String lock = bodies.lockOf(worst);
    run.accept(Kind.LOCK, trial)
        .about(run.label(worst), null)
        .add(
            String.format(
                "Tasks of %s queue for a lock%s: they wait for %s, which is %s of their time.",
                run.label(worst),
                lock.isEmpty() ? "" : ", a " + lock,
                Units.time(body.lockNs()),
                Units.percent(body.lockNs(), body.wallNs())),
            "Replayed without that wait, the run takes " + run.timeAfter(trial.share()) + ".",
            "Do less under the lock, or send the results to a 'reduces' input or a sink instead of sharing them. More workers will not help.");
  }

  void starved() {
    if (bodies.total().fraction(BodyTime::starvedNs) >= LEAST_PART) {
      run.attempt(
              scenario ->
                  scenario.scaled(task -> 1 - bodies.at(Place.of(graph, task)).starvedPart()),
              0)
          .ifPresent(this::starved);
    }
  }

  private void starved(Trial trial) {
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
            "Workers wait for a core: on rank %s, for %s of their tasks' time, with %s on %s for %s.",
            rank.rank(),
            Units.percent(bodies.ofRank(rank.rank()).fraction(BodyTime::starvedNs), 1),
            Units.count(group.workers(), "worker"),
            Units.count(group.cores(), "core"),
            Wording.ranks(group.ranks()));
    String advice =
        "Give the job more cores, and check how the launcher binds ranks. Fewer --threads would do the same work on these.";
    if (group.workers() <= group.cores()) {
      advice =
          String.format(
              "Other threads or processes took the cores. The JIT compiled for %s meanwhile; 'top' on the host shows the rest.",
              Units.time(run.process.compileNs(graph.startNs(), graph.startNs() + graph.wallNs())));
    }
    run.accept(Kind.STARVED, trial)
        .onRank(rank.rank())
        .add(
            observed,
            "Replayed with a core for each, the run takes " + run.timeAfter(trial.share()) + ".",
            advice);
  }

  /**
   * Slow early tasks are the JIT's doing only if they computed, it compiled, and they then settled.
   */
  void warmUp() {
    TemplateStats stats =
        Collections.max(run.report.templates(), Comparator.comparingLong(TemplateStats::warmUpNs));
    TracedTemplate template =
        run.templateWithMost(each -> run.label(each).equals(stats.label()) ? 1 : 0);
    BodyTime body = bodies.of(template);
    if (run.ofWall(stats.warmUpNs()) < Diagnosis.LEAST_SHARE
        || body.fraction(each -> each.cpuNs() + each.starvedNs()) < 0.5) {
      return;
    }
    long[] fifthNs = new long[5];
    long[] seen = {0};
    long[] lastEarly = {0};
    graph.forEachTask(
        task -> {
          if (graph.template(task).index() == template.index()) {
            int fifth = (int) (5 * seen[0]++ / stats.count());
            fifthNs[fifth] += graph.durationNs(task);
            lastEarly[0] = fifth == 0 ? task : lastEarly[0];
          }
        });
    long compileNs = run.process.compileNs(graph.startNs(), graph.endNs(lastEarly[0]));
    double workersOfRank = (double) run.report.workers() / run.report.ranks();
    if (fifthNs[2] > SETTLED * fifthNs[4] || 2 * compileNs * workersOfRank < stats.warmUpNs()) {
      return;
    }
    double laterNs = (double) (stats.totalNs() - fifthNs[0]) / (stats.count() * 0.8);
    run.attempt(
            scenario ->
                scenario.capped(
                    task ->
                        task <= lastEarly[0] && graph.template(task).index() == template.index()
                            ? laterNs
                            : Double.MAX_VALUE),
            0)
        .ifPresent(trial -> warmUp(trial, stats, compileNs));
  }

  private void warmUp(Trial trial, TemplateStats stats, long compileNs) {
    run.accept(Kind.WARM_UP, trial)
        .about(stats.label(), null)
        .add(
            String.format(
                "Early tasks are slow: the first fifth of %s took %s more than later ones would have.",
                stats.label(), Units.time(stats.warmUpNs())),
            "The JIT compiled for "
                + Units.time(compileNs)
                + " meanwhile, and later tasks ran at a steady speed.",
            "Run for longer, or leave the start out with --from or --epochs.");
  }

  /** The replay frees a blocked task's worker, so it gains only if other tasks were ready. */
  void blocked() {
    if (bodies.total().fraction(BodyTime::blockedNs) >= LEAST_PART) {
      run.attempt(scenario -> scenario.withOffWorker(this::blockedFraction), computingNs())
          .ifPresent(this::blocked);
    }
  }

  private double blockedFraction(long task) {
    Place place = Place.of(graph, task);
    BodyTime body = bodies.at(place);
    return (double) bodies.ownBlockedNs(place) / Math.max(1, body.wallNs() - body.lockNs());
  }

  private void blocked(Trial trial) {
    ToLongFunction<TracedTemplate> blockedNs =
        template ->
            graph.selection().ranks().stream()
                .mapToLong(rank -> bodies.ownBlockedNs(new Place(template.index(), rank.rank())))
                .sum();
    TracedTemplate worst = run.templateWithMost(blockedNs);
    // The replay keeps ranks uneven and steps slow, so part of its gain is those findings' too.
    double weight = trial.added() - run.explainedBy(Kind.IMBALANCE, Kind.CALLBACK, Kind.COPY);
    run.accept(Kind.BLOCKED, trial)
        .weighing(weight)
        .about(run.label(worst), null)
        .add(
            String.format(
                "Tasks of %s sleep, or wait for I/O or a future, while others are ready: for %s, which is %s of their time.",
                run.label(worst),
                Units.time(blockedNs.applyAsLong(worst)),
                Units.percent(blockedNs.applyAsLong(worst), bodies.of(worst).wallNs())),
            "Replayed with their workers free meanwhile, the run takes "
                + run.timeAfter(trial.share())
                + ".",
            "Start the wait in an asyncBody, or use more --threads than there are cores.");
  }

  /** The least time in which the ranks' cores could do the tasks' computing. */
  private long computingNs() {
    return CoreGroup.of(graph.selection()).stream()
        .mapToLong(
            group ->
                group.ranks().stream().mapToLong(rank -> bodies.ofRank(rank).cpuNs()).sum()
                    / group.cores())
        .max()
        .orElse(0);
  }
}
