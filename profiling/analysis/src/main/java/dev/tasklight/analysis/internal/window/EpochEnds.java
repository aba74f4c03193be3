package dev.tasklight.analysis.internal.window;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Tells which rank's return from a fence is the first, and so ends the epoch for all. */
public final class EpochEnds {
  private record Latest(long epoch, BitSet ranks) {}

  private final Map<String, Latest> byGraph = new HashMap<>();

  /** Call for each fence's end, in time order. A graph that starts again may reuse a number. */
  public boolean isFirst(int rank, String graph, long epoch) {
    Latest latest = byGraph.get(graph);
    if (latest != null && latest.epoch() == epoch && !latest.ranks().get(rank)) {
      latest.ranks().set(rank);
      return false;
    }
    BitSet ranks = new BitSet();
    ranks.set(rank);
    byGraph.put(graph, new Latest(epoch, ranks));
    return true;
  }
}
