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
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;

/**
 * The finding that a template's early tasks were slow because their code was not yet compiled. Keys
 * that simply have more work look much the same, so the JIT must have been busy for as long as the
 * tasks were slow.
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
  private final long[] partNs = new long[PARTS];
  private final long[] lastTask = new long[PARTS];
  private final long[] endNs = new long[PARTS];
  private long firstBeginNs;
  private long seen;
  private int slowParts;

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
    graph.forEachBatch(this::count, NodeBatch.Column.TIMES);
    while (slowParts < PARTS - 1 && partNs[slowParts] > SLOW * partNs[PARTS - 1]) {
      slowParts++;
    }
    while (slowParts > 0 && compileNs() < LEAST_COMPILING * (slowUntilNs() - firstBeginNs)) {
      slowParts--;
    }
    if (slowParts > 0 && partNs[0] > 2 * partNs[slowParts] && run.mayGain(excessNs())) {
      run.attempt(scenario -> scenario.scaled(this::factorOnceWarm), 0).ifPresent(this::add);
    }
  }

  private void count(NodeBatch batch) {
    for (int at = 0; at < batch.size(); at++) {
      if (batch.isTask(at) && batch.template(at) == template.index()) {
        firstBeginNs = seen == 0 ? batch.beginNs(at) : firstBeginNs;
        int part = (int) (PARTS * seen++ / stats.count());
        partNs[part] += batch.durationNs(at);
        lastTask[part] = batch.node(at);
        endNs[part] = Math.max(endNs[part], batch.endNs(at));
      }
    }
  }

  /** The task time that {@link #factorOnceWarm} takes away. */
  private long excessNs() {
    return Arrays.stream(partNs, 0, slowParts).map(ns -> Math.max(0, ns - partNs[slowParts])).sum();
  }

  private long slowUntilNs() {
    return Arrays.stream(endNs, 0, slowParts).max().orElseThrow();
  }

  private long compileNs() {
    return run.process.compileNs(firstBeginNs, slowUntilNs());
  }

  private double factorOnceWarm(long task) {
    if (graph.template(task).index() == template.index()) {
      for (int part = 0; part < slowParts; part++) {
        if (task <= lastTask[part]) {
          return Math.min(1, (double) partNs[slowParts] / partNs[part]);
        }
      }
    }
    return 1;
  }

  private void add(Trial trial) {
    long each = stats.count() / PARTS;
    run.accept(Kind.WARM_UP, trial)
        .about(stats.label(), null)
        .add(
            String.format(
                "Early tasks are slow: the first fifth of %s took %s each, and later ones %s.",
                stats.label(), Units.time(partNs[0] / each), Units.time(partNs[slowParts] / each)),
            String.format(
                "They were slow for %s, and the JIT compiled for %s meanwhile.",
                Units.time(slowUntilNs() - firstBeginNs), Units.time(compileNs())),
            "Run for longer, or leave the start out with --from or --epochs.");
  }
}
