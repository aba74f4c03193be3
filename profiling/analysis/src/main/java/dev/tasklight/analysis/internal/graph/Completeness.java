package dev.tasklight.analysis.internal.graph;

import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedTemplate;

/** Tells whether a graph is all that ran, so that what is drawn from it is more than a bound. */
public final class Completeness {
  private Completeness() {}

  public static boolean of(ExecutedGraph graph) {
    return !graph.anyLoss && !hasHoles(graph);
  }

  /** Whether events may be absent from within the window, and not only beyond its edges. */
  public static boolean hasHoles(ExecutedGraph graph) {
    Trace trace = graph.selection().trace();
    return graph.wasPaused()
        || !trace.damage().isEmpty()
        || trace.templates().stream().anyMatch(TracedTemplate::excluded)
        || graph.selection().ranks().stream().anyMatch(Completeness::lacksEvents);
  }

  private static boolean lacksEvents(TracedRank rank) {
    return rank.state() != TracedRank.State.COMPLETE || !rank.gaps().isEmpty();
  }
}
