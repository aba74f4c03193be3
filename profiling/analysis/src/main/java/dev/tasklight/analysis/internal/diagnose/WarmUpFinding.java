package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.diagnose.Diagnosis.Trial;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.metrics.BodyTime;
import dev.tasklight.analysis.internal.metrics.StepTally;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The finding that a template's early tasks were slow because their code was not yet compiled. Keys
 * that simply have more work look much the same. So each rank is compared only with itself, its JIT
 * must have been busy for as long as its tasks were slow, and a trend that goes on among the later
 * tasks is put down to the keys.
 */
final class WarmUpFinding {
  private static final int PARTS = 5;

  /** A fifth of the tasks is slow if it takes this many times as long as the last fifth. */
  private static final double SLOW = 1.25;

  /** The JIT must have compiled for this part of the time in which the tasks were slow. */
  private static final double LEAST_COMPILING = 0.6;

  private final Diagnosis run;
  private final ExecutedGraph graph;
  private final TemplateStats stats;
  private final TracedTemplate template;
  private final List<Fifths> byRank = new ArrayList<>();

  WarmUpFinding(Diagnosis run) {
    this.run = run;
    graph = run.graph;
    stats =
        Collections.max(run.report.templates(), Comparator.comparingLong(TemplateStats::warmUpNs));
    template = run.templateWithMost(each -> run.label(each).equals(stats.label()) ? 1 : 0);
  }

  void add(StepTally steps) {
    BodyTime body = run.bodies.of(template);
    // A body that mostly copies values is slow at first because the heap's pages are new.
    if (run.ofWall(stats.warmUpNs()) < Diagnosis.LEAST_SHARE
        || body.fraction(each -> each.cpuNs() + each.starvedNs()) < 0.5
        || 2 * steps.inTasksNs() > stats.totalNs()) {
      return;
    }
    for (int rank = 0; rank < graph.trace().ranks().size(); rank++) {
      byRank.add(new Fifths(rank));
    }
    NodeBatch.forEachTask(
        graph,
        (batch, at) -> {
          if (batch.template(at) == template.index()) {
            byRank.get(batch.rank(at)).add(batch, at);
          }
        });
    byRank.forEach(Fifths::findSlowParts);
    long excessNs = byRank.stream().mapToLong(Fifths::excessNs).sum();
    if (excessNs > 0 && run.mayGain(excessNs)) {
      run.attempt(scenario -> scenario.scaled(this::factorOnceWarm)).ifPresent(this::add);
    }
  }

  private double factorOnceWarm(long task) {
    return graph.template(task).index() == template.index()
        ? byRank.get(graph.rank(task)).factorOnceWarm(task)
        : 1;
  }

  private void add(Trial trial) {
    Fifths worst = Collections.max(byRank, Comparator.comparingLong(Fifths::excessNs));
    run.accept(Kind.WARM_UP, trial)
        .about(stats.label(), null)
        .add(
            String.format(
                "Early tasks are slow: the first fifth of %s%s took %s each, and later ones %s.",
                stats.label(),
                run.report.ranks() > 1 ? " on rank " + worst.rank : "",
                Units.time(worst.meanNs(0)),
                Units.time(worst.meanNs(worst.slowParts))),
            String.format(
                "They were slow for %s, and the JIT's threads were at work for %s meanwhile.",
                Units.time(worst.slowNs()), Units.time(worst.compileNs())),
            "Run for longer, or leave the start out with --from or --epochs.");
  }

  /** The template's tasks on one rank, in five parts by the order in which they began. */
  private final class Fifths {
    private final int rank;
    private final long[] partNs = new long[PARTS];
    private final long[] partTasks = new long[PARTS];
    private final long[] lastTask = new long[PARTS];
    private final long[] endNs = new long[PARTS];
    private final double[] factors = new double[PARTS];
    private final long tasks;
    private long seen;
    private int filling;
    private long firstBeginNs;
    private int slowParts;

    Fifths(int rank) {
      this.rank = rank;
      tasks = graph.taskCount(template, rank);
    }

    void add(NodeBatch batch, int at) {
      firstBeginNs = seen == 0 ? batch.beginNs(at) : firstBeginNs;
      while (PARTS * seen >= (filling + 1) * tasks) {
        filling++;
      }
      seen++;
      partNs[filling] += batch.durationNs(at);
      partTasks[filling]++;
      lastTask[filling] = batch.node(at);
      endNs[filling] = Math.max(endNs[filling], batch.endNs(at));
    }

    void findSlowParts() {
      if (tasks < PARTS) {
        return;
      }
      while (slowParts < PARTS - 1 && meanNs(slowParts) > SLOW * meanNs(PARTS - 1)) {
        slowParts++;
      }
      while (slowParts > 0 && compileNs() < LEAST_COMPILING * slowNs()) {
        slowParts--;
      }
      if (meanNs(0) <= 2 * warmNs(0)) {
        slowParts = 0;
      }
      Arrays.setAll(factors, part -> (double) warmNs(part) / Math.max(1, meanNs(part)));
    }

    long meanNs(int part) {
      return partNs[part] / partTasks[part];
    }

    /** What a task of a slow part would take, going by the first warm part and by the trend. */
    private long warmNs(int part) {
      return Math.min(meanNs(part), meanNs(slowParts) + (slowParts - part) * trendNs());
    }

    /** The fall that every later part shows against the one before. A single drop may be noise. */
    private long trendNs() {
      return IntStream.range(2, PARTS)
          .mapToLong(part -> Math.max(0, meanNs(part - 1) - meanNs(part)))
          .min()
          .orElseThrow();
    }

    /** The task time that {@link #factorOnceWarm} takes away. */
    long excessNs() {
      return IntStream.range(0, slowParts)
          .mapToLong(part -> (meanNs(part) - warmNs(part)) * partTasks[part])
          .sum();
    }

    long slowNs() {
      return Arrays.stream(endNs, 0, slowParts).max().orElseThrow() - firstBeginNs;
    }

    long compileNs() {
      return run.process.compileNs(rank, firstBeginNs, firstBeginNs + slowNs());
    }

    double factorOnceWarm(long task) {
      for (int part = 0; part < slowParts; part++) {
        if (task <= lastTask[part]) {
          return factors[part];
        }
      }
      return 1;
    }
  }
}
