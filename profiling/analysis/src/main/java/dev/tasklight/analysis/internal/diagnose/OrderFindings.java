package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.diagnose.Diagnosis.Trial;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.TaskRef;
import dev.tasklight.analysis.internal.replay.Scenario;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.support.Units;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;

/** The findings on workers that wait because of when a few tasks ran, or how long they took. */
final class OrderFindings {
  /** A straggler takes more than this many times its template's median. */
  private static final int STRAGGLER_FACTOR = 4;

  /** Long tasks are stragglers only if they are at most one in this many. */
  private static final int FEWEST_KIN = 5;

  /** The run waits for stragglers if they cost this much more than if all workers shared them. */
  private static final double LEAST_WAIT = 1.25;

  private final Diagnosis run;
  private final ExecutedGraph graph;

  OrderFindings(Diagnosis run) {
    this.run = run;
    graph = run.graph;
  }

  void order() {
    run.attempt(Scenario::withLongestPathFirst).ifPresent(this::order);
  }

  /** Names the template whose tasks on the longest chain were left waiting longest. */
  private void order(Trial trial) {
    Map<String, Long> lateNs = new LinkedHashMap<>();
    Map<String, TaskRef> latest = new HashMap<>();
    Map<String, Long> mostLateNs = new HashMap<>();
    long readyNs = graph.startNs();
    for (TaskRef task : run.report.span().tasks()) {
      long waitNs = Math.max(0, task.beginNs() - readyNs);
      lateNs.merge(task.template(), waitNs, Long::sum);
      if (waitNs > mostLateNs.getOrDefault(task.template(), -1L)) {
        mostLateNs.put(task.template(), waitNs);
        latest.put(task.template(), task);
      }
      readyNs = task.beginNs() + task.durationNs();
    }
    Map.Entry<String, Long> worst =
        Collections.max(lateNs.entrySet(), Map.Entry.comparingByValue());
    TaskRef example = Objects.requireNonNull(latest.get(worst.getKey()));
    run.accept(Kind.ORDER, trial)
        .about(worst.getKey(), null)
        .add(
            String.format(
                "The same tasks in a better order would end sooner: those of %s on the longest chain started %s late in all, such as %s, which took %s.",
                worst.getKey(),
                Units.time(worst.getValue()),
                example.describe(),
                Units.time(example.durationNs())),
            "'whatif --priorities longest-path' gives " + run.timeAfter(trial.share()) + ".",
            "Give "
                + worst.getKey()
                + " a priority that starts such tasks first: the longest, and those that most others wait for.");
  }

  void stragglers() {
    int templates = graph.trace().templates().size();
    Map<String, Long> medianOfLabel = new HashMap<>();
    run.report
        .templates()
        .forEach(stats -> medianOfLabel.put(stats.label(), stats.duration().p50Ns()));
    long[] medianNs =
        graph.trace().templates().stream()
            .mapToLong(template -> medianOfLabel.getOrDefault(run.label(template), 0L))
            .toArray();
    long[] counts = new long[templates];
    long[] excessNs = new long[templates];
    long[] longest = new long[templates];
    NodeBatch.forEachTask(
        graph,
        (batch, at) -> {
          int template = batch.template(at);
          long task = batch.node(at);
          if (isLong(batch.durationNs(at), medianNs[template])) {
            excessNs[template] += batch.durationNs(at) - medianNs[template];
            if (counts[template]++ == 0
                || batch.durationNs(at) > graph.durationNs(longest[template])) {
              longest[template] = task;
            }
          }
        });
    ToLongFunction<TracedTemplate> excessIfFew =
        template ->
            counts[template.index()] * FEWEST_KIN <= graph.taskCount(template)
                ? excessNs[template.index()]
                : 0;
    TracedTemplate worst = run.templateWithMost(excessIfFew);
    int index = worst.index();
    if (run.ofWall(excessIfFew.applyAsLong(worst)) < Diagnosis.LEAST_SHARE) {
      return;
    }
    run.attempt(
            scenario ->
                scenario.capped(
                    task ->
                        graph.template(task).index() == index
                                && isLong(graph.durationNs(task), medianNs[index])
                            ? medianNs[index]
                            : Double.MAX_VALUE))
        .filter(
            trial ->
                trial.share() - run.explainedBy(Kind.LOCK, Kind.WARM_UP, Kind.ORDER)
                        >= LEAST_WAIT * run.share(excessNs[index])
                    && trial.added() > run.explainedBy(Kind.GC))
        .ifPresent(
            trial ->
                stragglers(trial, graph.describe(longest[index]), counts[index], medianNs[index]));
  }

  private static boolean isLong(long durationNs, long medianNs) {
    return durationNs > STRAGGLER_FACTOR * medianNs;
  }

  private void stragglers(Trial trial, TaskRef longest, long count, long medianNs) {
    run.accept(Kind.STRAGGLER, trial)
        .about(longest.template(), null)
        .onRank(longest.rank())
        .add(
            String.format(
                "The run waits for %s far longer than the rest: %s took %s, against a median of %s.",
                Units.count(count, "task"),
                longest.describe(),
                Units.time(longest.durationNs()),
                Units.time(medianNs)),
            "Replayed with the median in their place, the run takes "
                + run.timeAfter(trial.share())
                + ".",
            "Find out what makes that key slow. If its work is needed, split it into several tasks, which saves less but lets the workers share it.");
  }
}
