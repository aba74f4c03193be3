package dev.tasklight.analysis.internal.replay;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.graph.NodeBatch.Column;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.store.Longs;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A graph's inputs turned forwards, and an edge from each task to the barrier after its epoch. */
final class Successors implements AutoCloseable {
  private interface EdgeSink {
    void accept(long from, long to);
  }

  /** What lies between two barriers of a user's graph. */
  private static final class Epoch {
    private long barrier = NONE;
    private @Nullable Epoch next;
  }

  private final ExecutedGraph graph;
  private final Epoch[] firstEpochs;
  private final Longs firsts;
  private final Longs successors;
  private final Longs predecessorCounts;

  /** The nodes that no edge leads to. */
  private final Longs roots;

  Successors(ExecutedGraph graph) {
    this.graph = graph;
    firstEpochs = new Epoch[graph.graphCount()];
    Arrays.setAll(firstEpochs, each -> new Epoch());
    findEpochs();
    // A counting sort. Each count is two places up, so that filling leaves the starts in place.
    firsts = new Longs(graph.scratch(), graph.size() + 2);
    predecessorCounts = new Longs(graph.scratch(), graph.size());
    forEachEdge(
        (from, to) -> {
          firsts.increase(from + 2, 1);
          predecessorCounts.increase(to, 1);
        });
    roots = new Longs(graph.scratch());
    for (long node = 0; node < graph.size(); node++) {
      if (predecessorCounts.get(node) == 0) {
        roots.add(node);
      }
    }
    long edges = 0;
    for (long at = 0; at < firsts.size(); at++) {
      edges = firsts.increase(at, edges);
    }
    successors = new Longs(graph.scratch(), edges);
    forEachEdge((from, to) -> successors.set(firsts.increase(from + 1, 1) - 1, to));
  }

  /** A node's successors are numbered from here up to where the next node's start. */
  long first(long node) {
    return firsts.get(node);
  }

  long get(long index) {
    return successors.get(index);
  }

  long predecessorCount(long node) {
    return predecessorCounts.get(node);
  }

  void forEachRoot(LongConsumer action) {
    for (long i = 0; i < roots.size(); i++) {
      action.accept(roots.get(i));
    }
  }

  private void findEpochs() {
    Epoch[] open = firstEpochs.clone();
    graph.forEach(
        NodeKind.BARRIER,
        barrier -> {
          Epoch ended = open[graph.graphOf(barrier)];
          ended.barrier = barrier;
          ended.next = new Epoch();
          open[graph.graphOf(barrier)] = ended.next;
        });
  }

  private void forEachEdge(EdgeSink sink) {
    Epoch[] open = firstEpochs.clone();
    graph.forEachBatch(batch -> forEachEdge(batch, open, sink), Column.INPUTS);
  }

  private static void forEachEdge(NodeBatch batch, Epoch[] open, EdgeSink sink) {
    for (int at = 0; at < batch.size(); at++) {
      long node = batch.node(at);
      if (batch.isTask(at) || batch.kind(at) == NodeKind.AWAIT) {
        Epoch epoch = open[batch.graphOf(at)];
        if (epoch.barrier != NONE) {
          sink.accept(node, epoch.barrier);
        }
      } else if (batch.kind(at) == NodeKind.BARRIER) {
        open[batch.graphOf(at)] = Objects.requireNonNull(open[batch.graphOf(at)].next);
      }
      for (int input = batch.firstInput(at), end = batch.inputsEnd(at); input < end; input++) {
        sink.accept(batch.inputNode(input), node);
      }
    }
  }

  @Override
  public void close() {
    firsts.close();
    successors.close();
    predecessorCounts.close();
    roots.close();
  }
}
