package dev.tasklight.analysis.internal.graph;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.store.Longs;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * The span: the chain of dependencies with the most task time, which no number of workers can beat.
 * It runs on through fences, and counts a task that flushed only up to the flush. The wait of an
 * asynchronous task counts as its time.
 */
public final class LongestChain implements AutoCloseable {
  private final ExecutedGraph graph;

  /** The task time of the longest chain that ends with each node. */
  private final Longs lengths;

  private final Map<Long, Long> longestBeforeBarrier = new HashMap<>();
  private long end = NONE;

  public LongestChain(ExecutedGraph graph) {
    this.graph = graph;
    lengths = new Longs(graph.scratch(), graph.size());
    long[] longestOfGraph = new long[graph.graphCount()];
    Arrays.fill(longestOfGraph, NONE);
    for (long node = 0; node < graph.size(); node++) {
      NodeKind kind = graph.kind(node);
      if (kind == NodeKind.BARRIER) {
        longestBeforeBarrier.put(node, longestOfGraph[graph.graphOf(node)]);
      }
      long before = predecessor(node);
      long length = lengthOf(before);
      if (kind == NodeKind.FLUSH && before != NONE) {
        length -= Math.max(0, graph.endNs(before) - graph.beginNs(node));
      }

      boolean takesTime = kind == NodeKind.TASK || kind == NodeKind.AWAIT;
      lengths.set(node, takesTime ? length + graph.durationNs(node) : length);
      if (takesTime) {
        int owner = graph.graphOf(node);
        longestOfGraph[owner] = longer(longestOfGraph[owner], node);
        end = longer(end, node);
      }
    }
  }

  public long lengthNs() {
    return lengthOf(end);
  }

  /** Gives the chain's tasks, last first. */
  public void forEachTask(LongConsumer tasks) {
    for (long node = end; node != NONE; node = predecessor(node)) {
      if (graph.isTask(node)) {
        tasks.accept(node);
      }
    }
  }

  private long predecessor(long node) {
    long best =
        graph.kind(node) == NodeKind.BARRIER ? longestBeforeBarrier.getOrDefault(node, NONE) : NONE;
    for (long input = graph.firstInput(node), last = graph.inputsEnd(node); input < last; input++) {
      if (graph.inputPosition(input) != ExecutedGraph.ORDER_ONLY) {
        best = longer(best, graph.inputNode(input));
      }
    }
    return best;
  }

  private long longer(long one, long other) {
    return one == NONE || lengths.get(other) > lengths.get(one) ? other : one;
  }

  private long lengthOf(long node) {
    return node == NONE ? 0 : lengths.get(node);
  }

  @Override
  public void close() {
    lengths.close();
  }
}
