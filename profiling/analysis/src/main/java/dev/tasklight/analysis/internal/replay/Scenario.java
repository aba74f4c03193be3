package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import java.util.function.LongToDoubleFunction;

/**
 * What a {@link Replay} changes. Start from {@link #measured}, and add one change after another.
 *
 * @param workers on each rank; 0 for as many as there were
 * @param pooled whether any worker of the job may run any task
 * @param dispatchFree whether the runtime's time before each task is left out
 * @param longestPathFirst whether the longest path to the end replaces the tasks' priorities
 * @param taskNs the duration of a task, given its node
 */
public record Scenario(
    int workers,
    boolean pooled,
    boolean dispatchFree,
    boolean longestPathFirst,
    Network network,
    LongToDoubleFunction taskNs) {
  public static Scenario measured(ExecutedGraph graph) {
    return new Scenario(0, false, false, false, Network.MEASURED, graph::durationNs);
  }

  public Scenario withWorkers(int count) {
    return new Scenario(count, pooled, dispatchFree, longestPathFirst, network, taskNs);
  }

  public Scenario withPooledRanks() {
    return new Scenario(workers, true, dispatchFree, longestPathFirst, network, taskNs);
  }

  public Scenario withFreeDispatch() {
    return new Scenario(workers, pooled, true, longestPathFirst, network, taskNs);
  }

  public Scenario withLongestPathFirst() {
    return new Scenario(workers, pooled, dispatchFree, true, network, taskNs);
  }

  public Scenario withNetwork(Network other) {
    return new Scenario(workers, pooled, dispatchFree, longestPathFirst, other, taskNs);
  }

  public Scenario withTaskNs(LongToDoubleFunction other) {
    return new Scenario(workers, pooled, dispatchFree, longestPathFirst, network, other);
  }

  /** Multiplies each task's present duration by a factor. */
  public Scenario scaled(LongToDoubleFunction factor) {
    return withTaskNs(task -> taskNs.applyAsDouble(task) * factor.applyAsDouble(task));
  }
}
