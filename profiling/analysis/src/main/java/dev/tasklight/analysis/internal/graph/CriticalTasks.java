package dev.tasklight.analysis.internal.graph;

import dev.tasklight.analysis.internal.model.Wait;
import dev.tasklight.analysis.internal.store.Longs;

/** Marks the tasks of the critical path. */
public final class CriticalTasks {
  private static final long FIRST = -1;

  /** For a task on the path, one more than the task before it. For any other node, 0. */
  private final Longs before;

  public CriticalTasks(ExecutedGraph graph) {
    before = new Longs(graph.scratch(), graph.size());
    long[] later = {ExecutedGraph.NONE};
    WaitChain.criticalPath(
        graph,
        (wait, node, fromNs, toNs) -> {
          if (wait == Wait.COMPUTE && node != later[0]) {
            before.set(node, FIRST);
            if (later[0] != ExecutedGraph.NONE) {
              before.set(later[0], node + 1);
            }
            later[0] = node;
          }
          return true;
        });
  }

  public boolean contains(long task) {
    return before.get(task) != 0;
  }

  public boolean containsStep(long producer, long consumer) {
    return before.get(consumer) == producer + 1;
  }
}
