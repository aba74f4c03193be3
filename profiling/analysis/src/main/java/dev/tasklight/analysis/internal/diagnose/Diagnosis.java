package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.metrics.BodyTime;
import dev.tasklight.analysis.internal.metrics.BodyTimes;
import dev.tasklight.analysis.internal.metrics.CoreGroup;
import dev.tasklight.analysis.internal.metrics.Occupancy;
import dev.tasklight.analysis.internal.metrics.ProcessTally;
import dev.tasklight.analysis.internal.model.Finding;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.IdleCause.Cause;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.WorkerTime;
import dev.tasklight.analysis.internal.replay.BusyRun;
import dev.tasklight.analysis.internal.replay.Obstacles;
import dev.tasklight.analysis.internal.replay.ReplayPlan;
import dev.tasklight.analysis.internal.replay.Scenario;
import dev.tasklight.analysis.internal.replay.WhatIf;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the rules of {@link Findings} share: the run's figures, the findings so far, and a scenario
 * in which their causes are mended.
 */
final class Diagnosis implements AutoCloseable {
  /** What costs less of the run than this is not worth a finding. */
  static final double LEAST_SHARE = 0.10;

  /** Below this, the runtime's share is likely to be its fixed cost for each task. */
  static final long SMALL_TASK_NS = 50_000;

  private static final long QUICK_SEED_NS = 2_000;
  private static final long SMALL_MESSAGE_BYTES = 4096;

  /** A finding that a rule is putting together. */
  final class Draft {
    private final Kind kind;
    private final double share;
    private double weight;
    private double discount;
    private @Nullable String template;
    private @Nullable String input;
    private @Nullable Integer rank;

    private Draft(Kind kind, double share) {
      this.kind = kind;
      this.share = share;
      weight = share;
    }

    Draft about(@Nullable String template, @Nullable String input) {
      this.template = template;
      this.input = input;
      return this;
    }

    Draft onRank(@Nullable Integer rank) {
      this.rank = rank;
      return this;
    }

    /** Sets what ranks it among the findings, where that is not its share. */
    Draft weighing(double weight) {
      this.weight = weight;
      return this;
    }

    /** Ranks it lower by this much, since that part may be a symptom, but keeps it all the same. */
    Draft rankedLowerBy(double share) {
      discount = share;
      return this;
    }

    /** Keeps the finding if it weighs enough. */
    void add(String text, String evidence, String advice) {
      if (weight >= LEAST_SHARE) {
        found.add(
            new Weighed(
                weight,
                Math.max(LEAST_SHARE, weight - discount),
                new Finding(
                    kind, Math.min(1, share), text, advice, evidence, template, input, rank)));
      }
    }
  }

  /**
   * A fix that was replayed.
   *
   * @param share what it alone saves of the run
   * @param added what it saves once the earlier findings are mended
   */
  record Trial(Scenario mended, long mendedNs, double share, double added) {
    /** For a fix that may work only after the earlier ones. */
    Trial onlyOnTop() {
      return new Trial(mended, mendedNs, added, added);
    }
  }

  private record Weighed(double weight, double precedence, Finding finding) {}

  final Report report;
  final WorkerTime time;
  final ExecutedGraph graph;
  final BodyTimes bodies;
  final ProcessTally process;
  final Occupancy idle;
  private final List<Weighed> found = new ArrayList<>();
  private final BusyRun busyRun;
  private final Scenario measured = new Scenario();
  private Scenario mended;
  private @Nullable ReplayPlan plan;
  private @Nullable Long replayedNs;
  private long mendedNs;
  private @Nullable Obstacles obstacles;
  private @Nullable Obstacles obstaclesAlone;

  Diagnosis(
      Report report, ExecutedGraph graph, BodyTimes bodies, ProcessTally process, Occupancy idle) {
    this.report = report;
    this.graph = graph;
    this.bodies = bodies;
    this.process = process;
    this.idle = idle;
    time = report.workerTime();
    busyRun = new BusyRun(report, graph);
    mended = measured;
  }

  Draft draft(Kind kind, double share) {
    return new Draft(kind, share);
  }

  /** Starts the finding of a fix that held up, and keeps the fix for the rules that follow. */
  Draft accept(Kind kind, Trial trial) {
    mended = trial.mended();
    mendedNs = trial.mendedNs();
    obstacles = null;
    return draft(kind, trial.share()).weighing(trial.added());
  }

  /**
   * Replays a fix. It is empty unless it saves enough, both alone and on top of the earlier ones.
   */
  Optional<Trial> attempt(UnaryOperator<Scenario> fix) {
    return attempt(fix, () -> 0);
  }

  /** The same, with a wall time that the fix cannot beat, for a reason that the replay lacks. */
  Optional<Trial> attempt(UnaryOperator<Scenario> fix, LongSupplier limitNs) {
    Scenario both = fix.apply(mended);
    if (!busyRun.covers(both) && ofWall(currentNs() - plan().leastWallNs(both)) < LEAST_SHARE) {
      return Optional.empty();
    }
    Supplier<Long> replay = startReplay(both);
    long beforeNs = mendedNs();
    long leastNs = limitNs.getAsLong();
    long bothNs = replay.get();
    double added = ofWall(beforeNs - Math.max(leastNs, bothNs));
    if (added < LEAST_SHARE) {
      return Optional.empty();
    }
    double share =
        mended.equals(measured)
            ? added
            : ofWall(replayedNs() - Math.max(leastNs, startReplay(fix.apply(measured)).get()));
    // A fix may gain nothing until an earlier one is made.
    return Optional.of(new Trial(both, bothNs, Math.max(share, added), added));
  }

  /**
   * Whether a fix that frees this much worker time is worth a replay, which takes longer than all
   * the rest of a report. At best the workers then share the rest of their work without a moment's
   * wait. So in a busy run, a small fix cannot gain enough.
   */
  boolean mayGain(long workerNs) {
    long leftNs = time.taskNs() + time.runtimeNs() - workerNs;
    // An earlier fix may leave workers idle, unless the run is known to stay busy.
    boolean mayIdle = !mended.equals(measured) && !busyRun.covers(mended);
    return mayIdle || leftNs <= (1 - LEAST_SHARE) * time.totalNs();
  }

  /** What each obstacle still costs, once the findings so far are mended. */
  Obstacles obstacles() {
    if (obstacles == null) {
      obstacles = new Obstacles(plan(), mended, currentNs());
    }
    return obstacles;
  }

  /** What each obstacle costs in the run as it was. */
  Obstacles obstaclesAlone() {
    if (obstaclesAlone == null) {
      obstaclesAlone =
          mended.equals(measured) ? obstacles() : new Obstacles(plan(), measured, report.wallNs());
    }
    return obstaclesAlone;
  }

  /**
   * As {@link #mendedNs}, but the real wall time until the first finding, so it needs no replay.
   */
  private long currentNs() {
    return mended.equals(measured) ? report.wallNs() : mendedNs;
  }

  /** The replayed wall time once the findings so far are mended. */
  long mendedNs() {
    return mended.equals(measured) ? replayedNs() : mendedNs;
  }

  private long replayedNs() {
    if (replayedNs == null) {
      replayedNs = startReplay(measured).get();
    }
    return replayedNs;
  }

  /** What {@code whatif --balance} saves of the run. */
  double savedByBalancing() {
    return ofWall(report.wallNs() - WhatIf.balancedNs(plan(), bodies, replayedNs()));
  }

  private Supplier<Long> startReplay(Scenario scenario) {
    if (busyRun.covers(scenario)) {
      long wallNs = busyRun.wallNs(scenario);
      return () -> wallNs;
    }
    return plan().startReplay(scenario);
  }

  /** Most reports need no replay, so the plan is made at first use. */
  private ReplayPlan plan() {
    if (plan == null) {
      plan = new ReplayPlan(graph);
    }
    return plan;
  }

  /** How much of the run the findings of these kinds explain. */
  double explainedBy(Kind... kinds) {
    return found.stream()
        .filter(each -> List.of(kinds).contains(each.finding().kind()))
        .mapToDouble(Weighed::weight)
        .sum();
  }

  boolean hasFound(Kind kind, String template) {
    return found.stream()
        .map(Weighed::finding)
        .anyMatch(each -> each.kind() == kind && template.equals(each.template()));
  }

  /**
   * What ranks the last of the findings so far, leaving some kinds out. It is 1 if there is none.
   */
  double leastPrecedenceBut(Kind... kinds) {
    return found.stream()
        .filter(each -> !List.of(kinds).contains(each.finding().kind()))
        .mapToDouble(Weighed::precedence)
        .min()
        .orElse(1);
  }

  /** The wall time after saving a share of it. */
  String timeAfter(double share) {
    return Units.time(Math.round(report.wallNs() * (1 - share)))
        + " instead of "
        + Units.time(report.wallNs());
  }

  long idleNs(Cause cause) {
    return report.idleCauses().stream()
        .filter(each -> each.cause() == cause)
        .mapToLong(IdleCause::ns)
        .sum();
  }

  /** As a fraction of the worker time that was recorded. */
  double share(long workerNs) {
    return (double) workerNs / Math.max(1, time.totalNs() - time.unrecordedNs());
  }

  double ofWall(long ns) {
    return (double) ns / Math.max(1, report.wallNs());
  }

  boolean tasksAreSmall() {
    return report.tasks().totalNs() / report.tasks().count() < SMALL_TASK_NS;
  }

  /** Whether the time in communication is a fixed cost for each task, like the runtime's. */
  boolean commIsPerTask() {
    return tasksAreSmall()
        && report.messages().bytes() <= SMALL_MESSAGE_BYTES * report.messages().sent();
  }

  /**
   * Whether tasks follow each other so fast that a thread which seeds them has time for little but
   * the runtime's fixed cost for each seed.
   */
  boolean seedingIsPerTask() {
    return tasksAreSmall() && report.wallNs() / report.tasks().count() < QUICK_SEED_NS;
  }

  /** The time that workers were idle, or waited in a send, because of flow control. */
  long heldBackNs() {
    return idleNs(Cause.FLOW_CONTROL) + graph.creditWaits.inSendsNs();
  }

  /** Whether the trace measured callbacks, copies and codecs. */
  boolean timedSteps() {
    return graph.trace().measured().contains(Measurement.Kind.STEPS);
  }

  /** The elapsed time of the JIT's threads during the run, which is more than their CPU time. */
  long compileNs() {
    return process.compileNs(graph.startNs(), graph.startNs() + graph.wallNs());
  }

  /** The time of workers that were neither in a task nor idle. */
  long betweenNs() {
    return time.runtimeNs() + time.commNs();
  }

  /** The part of that time for which they had a core. */
  double onCoreBetweenTasks() {
    return Math.max(0, 1 - (double) bodies.starvedBetweenNs() / Math.max(1, betweenNs()));
  }

  /**
   * The wait for a core between tasks that is due to the tasks' own computing. A worker tends to
   * lose its core when it reads its CPU clock, whatever used up its time slice.
   */
  long displacedNs() {
    BodyTime inTasks = bodies.total();
    long starvedNs = Math.min(betweenNs(), bodies.starvedBetweenNs());
    long onCoreNs = betweenNs() - starvedNs;
    double ownPart = (double) onCoreNs / Math.max(1, onCoreNs + inTasks.cpuNs());
    return Math.max(0, starvedNs - Math.round(ownPart * (starvedNs + inTasks.starvedNs())));
  }

  /** The least time in which the ranks' cores could do the tasks' computing. */
  long computingNs() {
    return CoreGroup.of(graph.selection()).stream()
        .mapToLong(
            group ->
                group.ranks().stream().mapToLong(rank -> bodies.ofRank(rank).cpuNs()).sum()
                    / group.cores())
        .max()
        .orElse(0);
  }

  String label(TracedTemplate template) {
    return graph.labels().of(template);
  }

  /** The template for which a figure is largest. */
  TracedTemplate templateWithMost(ToLongFunction<TracedTemplate> figure) {
    return Collections.max(graph.trace().templates(), Comparator.comparingLong(figure));
  }

  /** The weightiest comes first. */
  List<Finding> findings() {
    return found.stream()
        .sorted(Comparator.comparingDouble(Weighed::precedence).reversed())
        .map(Weighed::finding)
        .toList();
  }

  @Override
  public void close() {
    if (plan != null) {
      plan.close();
    }
  }
}
