package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.LongToDoubleFunction;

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
  private static final int FEWEST_TASKS_TO_COMPARE = 4;

  public static Losses of(ExecutedGraph graph) {
    Map<Long, LongSummaryStatistics> onRank = new HashMap<>();

    graph.forEachTask(
        task ->
            onRank
                .computeIfAbsent(placeOf(graph, task), fresh -> new LongSummaryStatistics())
                .accept(graph.durationNs(task)));
    Map<Long, Double> evening = eveningFactors(onRank);
    LongToDoubleFunction evened = task -> evening.getOrDefault(placeOf(graph, task), 1.0);
    long workNs =
        Math.min(graph.wallNs(), graph.taskNs() / Math.max(1, graph.selection().workers()));
    try (ReplayPlan plan = new ReplayPlan(graph)) {
      Scenario noNetwork = Scenario.measured(graph).withNetwork(Network.INSTANT);
      Scenario noRuntime = noNetwork.withFreeDispatch();
      long noNetworkNs = within(plan.wallNs(noNetwork), workNs, graph.wallNs());
      long noRuntimeNs = within(plan.wallNs(noRuntime), workNs, noNetworkNs);
      long balancedNs =
          graph.selection().ranks().size() == 1
              ? noRuntimeNs
              : within(
                  plan.wallNs(noRuntime.withPooledRanks().scaled(evened)), workNs, noRuntimeNs);
      return new Losses(
          graph.wallNs() - noNetworkNs,
          noNetworkNs - noRuntimeNs,
          noRuntimeNs - balancedNs,
          balancedNs - workNs,
          workNs);
    }
  }

  /** A greedy schedule can get longer when an obstacle goes, so each replay is kept in bounds. */
  private static long within(long wallNs, long leastNs, long mostNs) {
    return Math.max(leastNs, Math.min(mostNs, wallNs));
  }

  private static long placeOf(ExecutedGraph graph, long task) {
    return (long) graph.template(task).index() << 20 | graph.rank(task);
  }

  /** Factors that give a template the same mean on every rank, and keep its total. */
  private static Map<Long, Double> eveningFactors(Map<Long, LongSummaryStatistics> onRank) {
    onRank
        .values()
        .removeIf(tasks -> tasks.getCount() < FEWEST_TASKS_TO_COMPARE || tasks.getSum() == 0);
    Map<Long, LongSummaryStatistics> byTemplate = new HashMap<>();
    onRank.forEach(
        (place, tasks) ->
            byTemplate
                .computeIfAbsent(place >> 20, fresh -> new LongSummaryStatistics())
                .combine(tasks));
    Map<Long, Double> factors = new HashMap<>();
    onRank.forEach(
        (place, tasks) ->
            factors.put(
                place,
                byTemplate.getOrDefault(place >> 20, tasks).getAverage() / tasks.getAverage()));
    return factors;
  }
}
