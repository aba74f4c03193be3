package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;

/**
 * A run's wall time, split by its {@link Obstacles} into five parts.
 *
 * @param transferNs saved by a network that takes no time
 * @param runtimeNs then saved by a runtime that takes no time
 * @param imbalanceNs then saved if all ranks were equally fast and any could run any task
 * @param serialNs what is still lost then, because too few tasks can run at once
 * @param workNs the task time of one worker, if all had the same
 */
public record Losses(
    long transferNs, long runtimeNs, long imbalanceNs, long serialNs, long workNs) {
  public static Losses of(ExecutedGraph graph) {
    try (ReplayPlan plan = new ReplayPlan(graph)) {
      Obstacles run = new Obstacles(plan, new Scenario(), graph.wallNs());
      run.prepareWaiting();
      long transferNs = run.transferNs();
      long imbalanceNs = run.imbalanceNs();
      return new Losses(
          transferNs,
          run.betweenTasksNs() - transferNs,
          imbalanceNs,
          run.waitingNs() - imbalanceNs,
          run.workNs());
    }
  }
}
