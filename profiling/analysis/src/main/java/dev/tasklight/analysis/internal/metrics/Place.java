package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;

/** A template, by its index, on one rank. */
public record Place(int template, int rank) {
  public static Place of(ExecutedGraph graph, long task) {
    return new Place(graph.template(task).index(), graph.rank(task));
  }
}
