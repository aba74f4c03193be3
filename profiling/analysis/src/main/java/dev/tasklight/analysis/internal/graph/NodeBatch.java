package dev.tasklight.analysis.internal.graph;

import dev.tasklight.analysis.internal.store.Longs;
import java.util.function.ObjIntConsumer;

/**
 * A run of consecutive nodes, copied into plain arrays. A pass over the whole graph that works on
 * batches is several times quicker than one that asks {@link ExecutedGraph} about each node, and
 * the JIT compiles its small loops sooner.
 *
 * <p>The methods mean what those of the graph do, but take a place in the batch, from 0 up to
 * {@link #size}. Inputs are numbered within the batch too. The object is reused for the next batch.
 */
public final class NodeBatch {
  public static final int MOST_NODES = 1024;

  /** A batch with more inputs than this is made shorter, down to one node. */
  private static final int MOST_INPUTS = 16 * MOST_NODES;

  /** What a pass needs besides each node's kind, flags, thread and template. */
  public enum Column {
    TIMES,
    INPUTS,
    KEYS
  }

  private final ExecutedGraph graph;
  private final Nodes nodes;
  private final long[] metas = new long[MOST_NODES];
  private long[] begins = new long[0];
  private long[] ends = new long[0];
  private long[] keys = new long[0];
  private long[] firstInputs = new long[0];
  private long[] inputs = new long[0];
  private long first;
  private int size;

  NodeBatch(ExecutedGraph graph, Column... columns) {
    this.graph = graph;
    nodes = graph.nodes;
    for (Column column : columns) {
      switch (column) {
        case TIMES -> {
          begins = new long[MOST_NODES];
          ends = new long[MOST_NODES];
        }
        case INPUTS -> firstInputs = new long[MOST_NODES + 1];
        case KEYS -> keys = new long[MOST_NODES];
      }
    }
  }

  /** Gives the tasks in order, each as a place in a batch that has their times. */
  public static void forEachTask(ExecutedGraph graph, ObjIntConsumer<NodeBatch> action) {
    graph.forEachBatch(
        batch -> {
          for (int at = 0; at < batch.size; at++) {
            if (batch.isTask(at)) {
              action.accept(batch, at);
            }
          }
        },
        Column.TIMES);
  }

  /** Moves on, and returns whether any node was left. */
  boolean next() {
    first += size;
    size = (int) Math.min(MOST_NODES, nodes.count() - first);
    if (size == 0) {
      return false;
    }
    if (firstInputs.length > 0) {
      readInputs();
    }
    read(nodes.metas, metas);
    read(nodes.begins, begins);
    read(nodes.ends, ends);
    read(nodes.data, keys);
    return true;
  }

  private void read(Longs column, long[] into) {
    column.read(first, into, Math.min(size, into.length));
  }

  private void readInputs() {
    read(nodes.firstInputs, firstInputs);
    firstInputs[size] = nodes.inputsEnd(first + size - 1);
    while (size > 1 && firstInputs[size] - firstInputs[0] > MOST_INPUTS) {
      size--;
    }
    int count = firstInput(size);
    if (inputs.length < count) {
      inputs = new long[Math.max(count, MOST_INPUTS)];
    }
    nodes.inputs.read(firstInputs[0], inputs, count);
  }

  public int size() {
    return size;
  }

  /** The number in the graph of the node at a place. */
  public long node(int at) {
    return first + at;
  }

  public NodeKind kind(int at) {
    return Nodes.kindIn(metas[at]);
  }

  public boolean isTask(int at) {
    return Nodes.isTaskIn(metas[at]);
  }

  public boolean isWhole(int at) {
    return (metas[at] & (Nodes.NO_BEGIN | Nodes.NO_END)) == 0;
  }

  public boolean hasLostInput(int at) {
    return (metas[at] & Nodes.LOST_INPUT) != 0;
  }

  /** The index of its thread. */
  public int thread(int at) {
    return nodes.threadIn(metas[at]);
  }

  public int rank(int at) {
    return graph.threads[thread(at)].rank();
  }

  /** The index of a task's template. */
  public int template(int at) {
    return nodes.labelIn(metas[at]);
  }

  public int graphOf(int at) {
    int label = nodes.labelIn(metas[at]);
    return isTask(at) ? graph.graphOfTemplate[label] : label;
  }

  // With Column.TIMES.

  public long beginNs(int at) {
    return begins[at];
  }

  public long endNs(int at) {
    return ends[at];
  }

  public long durationNs(int at) {
    return ends[at] - begins[at];
  }

  // With Column.INPUTS.

  public int firstInput(int at) {
    return (int) (firstInputs[at] - firstInputs[0]);
  }

  public int inputsEnd(int at) {
    return firstInput(at + 1);
  }

  /** A node of the graph, which need not be in this batch. */
  public long inputNode(int input) {
    return nodes.nodeIn(inputs[input]);
  }

  public int inputPosition(int input) {
    return nodes.positionIn(inputs[input]);
  }

  // With both.

  public long readyNs(int at) {
    long latestNs = firstInput(at) == inputsEnd(at) ? begins[at] : Long.MIN_VALUE;
    for (int input = firstInput(at), end = inputsEnd(at); input < end; input++) {
      latestNs = Math.max(latestNs, graph.endNs(inputNode(input)));
    }
    return Math.min(latestNs, begins[at]);
  }

  // With Column.KEYS.

  /** A number that is equal for equal keys of a template, and hardly ever for others. */
  public long keyHash(int at) {
    return graph.keys.hash(keys[at]);
  }
}
