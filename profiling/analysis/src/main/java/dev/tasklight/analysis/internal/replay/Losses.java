package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.metrics.Place;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Splits a run's wall time by taking its obstacles away one after another, in replays. The five
 * parts add up to the wall time.
 *
 * @param transferNs saved by a network that takes no time
 * @param runtimeNs then saved by a runtime that takes no time
 * @param imbalanceNs then saved if all ranks were equally fast and any could run any task
 * @param serialNs what is still lost then, because too few tasks can run at once
 * @param workNs the task time of one worker, if all had the same
 */
public record Losses(
    long transferNs, long runtimeNs, long imbalanceNs, long serialNs, long workNs) {
  /** A rank's mean for a template says how fast the rank is only if it ran a fair number. */
  public static final int FEWEST_TASKS_TO_COMPARE = 4;

  public static Losses of(ExecutedGraph graph) {
    try (ReplayPlan plan = new ReplayPlan(graph)) {
      return of(plan, new Scenario(graph), graph.wallNs());
    }
  }

  /** Splits what is left of a run that takes {@code wallNs} in a scenario. */
  public static Losses of(ReplayPlan plan, Scenario base, long wallNs) {
    ExecutedGraph graph = plan.graph();
    Map<Place, DoubleSummaryStatistics> onRank = new HashMap<>();
    graph.forEachTask(
        task ->
            onRank
                .computeIfAbsent(Place.of(graph, task), fresh -> new DoubleSummaryStatistics())
                .accept(base.taskNs.applyAsDouble(task)));
    long taskNs =
        Math.round(onRank.values().stream().mapToDouble(DoubleSummaryStatistics::getSum).sum());
    long workNs = Math.min(wallNs, taskNs / Math.max(1, graph.selection().workers()));
    Map<Place, Double> evening = eveningFactors(onRank);

    Scenario noNetwork = base.with(copy -> copy.network = Network.INSTANT);
    Scenario noRuntime = noNetwork.with(copy -> copy.dispatchFree = true);
    Scenario balanced =
        noRuntime
            .with(copy -> copy.pooled = true)
            .scaled(task -> evening.getOrDefault(Place.of(graph, task), 1.0));
    Supplier<Long> withoutRuntime = plan.startReplay(noRuntime);
    long noNetworkNs = within(plan.wallNs(noNetwork), workNs, wallNs);
    long noRuntimeNs = within(withoutRuntime.get(), workNs, noNetworkNs);
    long balancedNs =
        graph.selection().ranks().size() == 1
            ? noRuntimeNs
            : within(plan.wallNs(balanced), workNs, noRuntimeNs);
    return new Losses(
        wallNs - noNetworkNs,
        noNetworkNs - noRuntimeNs,
        noRuntimeNs - balancedNs,
        balancedNs - workNs,
        workNs);
  }

  /** A greedy schedule can get longer when an obstacle goes, so each replay is kept in bounds. */
  private static long within(long wallNs, long leastNs, long mostNs) {
    return Math.max(leastNs, Math.min(mostNs, wallNs));
  }

  /** Factors that give a template the same mean on every rank, and keep its total. */
  private static Map<Place, Double> eveningFactors(Map<Place, DoubleSummaryStatistics> onRank) {
    onRank
        .values()
        .removeIf(tasks -> tasks.getCount() < FEWEST_TASKS_TO_COMPARE || tasks.getSum() == 0);
    Map<Integer, DoubleSummaryStatistics> byTemplate = new HashMap<>();
    onRank.forEach(
        (place, tasks) ->
            byTemplate
                .computeIfAbsent(place.template(), fresh -> new DoubleSummaryStatistics())
                .combine(tasks));
    Map<Place, Double> factors = new HashMap<>();
    onRank.forEach(
        (place, tasks) ->
            factors.put(
                place,
                byTemplate.getOrDefault(place.template(), tasks).getAverage()
                    / tasks.getAverage()));
    return factors;
  }
}
