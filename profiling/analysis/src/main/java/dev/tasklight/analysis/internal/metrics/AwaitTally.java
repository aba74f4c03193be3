package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;

/** Adds up the waits of asynchronous tasks for their stages. */
public final class AwaitTally {
  private final ExecutedGraph graph;
  private long tasks;
  private long totalNs;

  public AwaitTally(ExecutedGraph graph) {
    this.graph = graph;
  }

  /** A task that flushes has several waits, of which only the first follows its body. */
  public void add(long await) {
    totalNs += graph.durationNs(await);
    if (graph.lastInput(await, false) == graph.taskOf(await)) {
      tasks++;
    }
  }

  /** How many tasks waited. */
  public long tasks() {
    return tasks;
  }

  public long totalNs() {
    return totalNs;
  }
}
