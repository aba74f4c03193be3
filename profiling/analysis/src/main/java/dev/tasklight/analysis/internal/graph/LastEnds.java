package dev.tasklight.analysis.internal.graph;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import java.util.Arrays;

/**
 * The task or wait of each user's graph that has ended last so far. A batch gives a task's end
 * before its time, so each thread's latest such task is held back until that time has come.
 */
final class LastEnds {
  private final long[] lastOfGraph;
  private final long[] lastEndNsOfGraph;

  // For each thread, the task that is held back.
  private final long[] heldTasks;
  private final int[] heldGraphs;
  private final long[] heldEndsNs;

  LastEnds(int graphs, int threads) {
    lastOfGraph = new long[graphs];
    lastEndNsOfGraph = new long[graphs];
    heldTasks = new long[threads];
    heldGraphs = new int[threads];
    heldEndsNs = new long[threads];
    Arrays.fill(lastOfGraph, NONE);
    Arrays.fill(lastEndNsOfGraph, Long.MIN_VALUE);
    Arrays.fill(heldTasks, NONE);
  }

  void ended(long node, int graph, long endNs) {
    if (endNs >= lastEndNsOfGraph[graph]) {
      lastOfGraph[graph] = node;
      lastEndNsOfGraph[graph] = endNs;
    }
  }

  /** Takes a task that is only beginning. */
  void willEnd(int thread, long task, int graph, long endNs) {
    release(thread);
    heldTasks[thread] = task;
    heldGraphs[thread] = graph;
    heldEndsNs[thread] = endNs;
  }

  /** {@link ExecutedGraph#NONE} if nothing of that graph has ended. */
  long of(int graph, long nowNs) {
    for (int thread = 0; thread < heldTasks.length; thread++) {
      if (heldEndsNs[thread] <= nowNs) {
        release(thread);
      }
    }
    return graph < lastOfGraph.length ? lastOfGraph[graph] : NONE;
  }

  /** In a tie it must not displace a later node, such as its own wait. */
  private void release(int thread) {
    long task = heldTasks[thread];
    int graph = heldGraphs[thread];
    if (task != NONE
        && (task > lastOfGraph[graph] || heldEndsNs[thread] > lastEndNsOfGraph[graph])) {
      ended(task, graph, heldEndsNs[thread]);
    }
    heldTasks[thread] = NONE;
  }
}
