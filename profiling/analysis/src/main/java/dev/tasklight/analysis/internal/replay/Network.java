package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;

/** When messages arrive and fences return in a replay. */
public interface Network {
  /** Everything takes as long as it did. */
  Network MEASURED = (graph, message, sentNs) -> sentNs + graph.durationNs(message);

  /** Sending, and finding that an epoch is over, take no time at all. */
  Network INSTANT = (graph, message, sentNs) -> sentNs;

  long arrivalNs(ExecutedGraph graph, long message, long sentNs);

  /**
   * Whether a message can delay another. Then {@link #arrivalNs} is called in the order of sending.
   */
  default boolean sharesLinks() {
    return false;
  }

  /** How much longer a fence and the collectives after it take than they did. May be negative. */
  default long extraNsAfter(long barrierNs) {
    return 0;
  }
}
