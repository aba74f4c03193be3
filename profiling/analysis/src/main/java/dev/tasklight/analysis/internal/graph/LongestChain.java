package dev.tasklight.analysis.internal.graph;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.graph.NodeBatch.Column;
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
  private final long[] longestOfGraph;
  private final long[] longestNsOfGraph;
  private long end = NONE;

  public LongestChain(ExecutedGraph graph) {
    this.graph = graph;
    lengths = new Longs(graph.scratch());
    longestOfGraph = new long[graph.graphCount()];
    longestNsOfGraph = new long[graph.graphCount()];
    Arrays.fill(longestOfGraph, NONE);
    Arrays.fill(longestNsOfGraph, Long.MIN_VALUE);
    graph.forEachBatch(this::add, Column.TIMES, Column.INPUTS);
  }

  private void add(NodeBatch batch) {
    for (int at = 0; at < batch.size(); at++) {
      if (batch.isTask(at)) {
        addWork(batch.node(at), batch.graphOf(at), longestInput(batch, at) + batch.durationNs(at));
      } else {
        addOther(batch.node(at));
      }
    }
  }

  /** The length of the chain that ends with a task's {@link #predecessor}. */
  private long longestInput(NodeBatch batch, int at) {
    long longestNs = Long.MIN_VALUE;
    for (int input = batch.firstInput(at), last = batch.inputsEnd(at); input < last; input++) {
      if (batch.inputPosition(input) != ExecutedGraph.ORDER_ONLY) {
        longestNs = Math.max(longestNs, lengths.get(batch.inputNode(input)));
      }
    }
    return longestNs == Long.MIN_VALUE ? 0 : longestNs;
  }

  private void addOther(long node) {
    NodeKind kind = graph.kind(node);
    if (kind == NodeKind.BARRIER) {
      longestBeforeBarrier.put(node, longestOfGraph[graph.graphOf(node)]);
    }
    long before = predecessor(node);
    long length = lengthOf(before);
    if (kind == NodeKind.AWAIT) {
      addWork(node, graph.graphOf(node), length + graph.durationNs(node));
    } else if (kind == NodeKind.FLUSH && before != NONE) {
      lengths.add(length - Math.max(0, graph.endNs(before) - graph.beginNs(node)));
    } else {
      lengths.add(length);
    }
  }

  private void addWork(long node, int owner, long length) {
    lengths.add(length);
    if (length > longestNsOfGraph[owner]) {
      longestNsOfGraph[owner] = length;
      longestOfGraph[owner] = node;
      end = longer(end, node);
    }
  }

  public long lengthNs() {
    return lengthOf(end);
  }

  /** Takes a task of the chain, and how much of its time counts. */
  public interface TaskSink {
    void accept(long task, long countedNs);
  }

  /** Gives the chain's tasks and their asynchronous waits, last first. */
  public void forEach(TaskSink tasks, LongConsumer waits) {
    long laterNs = lengthNs();
    for (long node = end, before; node != NONE; node = before) {
      before = predecessor(node);
      if (graph.isTask(node)) {
        tasks.accept(node, laterNs - lengthOf(before));
      } else if (graph.kind(node) == NodeKind.AWAIT) {
        waits.accept(node);
      } else {
        continue;
      }
      laterNs = lengthOf(before);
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
