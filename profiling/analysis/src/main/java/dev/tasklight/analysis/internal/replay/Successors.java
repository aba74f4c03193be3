package dev.tasklight.analysis.internal.replay;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.graph.NodeBatch.Column;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.store.Longs;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A graph's inputs turned forwards, and an edge from each task to the barrier after its epoch. */
final class Successors implements AutoCloseable {
  private interface EdgeSink {
    void accept(long from, long to);
  }

  /** What lies between two barriers of a user's graph. */
  private static final class Epoch {
    private long barrier = NONE;
    private long tasksAndWaits;
    private @Nullable Epoch next;
  }

  private final ExecutedGraph graph;
  private final Epoch[] firstEpochs;
  private final Map<Long, Epoch> epochsByBarrier = new HashMap<>();
  private final Longs firsts;
  private final Longs successors;

  Successors(ExecutedGraph graph) {
    this.graph = graph;
    firstEpochs = new Epoch[graph.graphCount()];
    Arrays.setAll(firstEpochs, each -> new Epoch());
    findEpochs();
    firsts = new Longs(graph.scratch(), graph.size() + 1);
    forEachEdge((from, to) -> firsts.increase(from, 1));
    long edges = 0;
    for (long node = 0; node <= graph.size(); node++) {
      edges = firsts.increase(node, edges);
    }
    successors = new Longs(graph.scratch(), edges);
    forEachEdge((from, to) -> successors.set(firsts.increase(from, -1), to));
  }

  /** A node's successors are numbered from here up to where the next node's start. */
  long first(long node) {
    return firsts.get(node);
  }

  long get(long index) {
    return successors.get(index);
  }

  /** How many edges lead to a node. The batch must have its inputs. */
  long predecessorCount(NodeBatch batch, int at) {
    int inputs = batch.inputsEnd(at) - batch.firstInput(at);
    return batch.kind(at) == NodeKind.BARRIER
        ? inputs + Objects.requireNonNull(epochsByBarrier.get(batch.node(at))).tasksAndWaits
        : inputs;
  }

  private void findEpochs() {
    Epoch[] open = firstEpochs.clone();
    graph.forEach(
        NodeKind.BARRIER,
        barrier -> {
          Epoch ended = open[graph.graphOf(barrier)];
          ended.barrier = barrier;
          ended.next = new Epoch();
          epochsByBarrier.put(barrier, ended);
          open[graph.graphOf(barrier)] = ended.next;
        });
  }

  /** Also counts each epoch's tasks and waits. */
  private void forEachEdge(EdgeSink sink) {
    Epoch[] open = firstEpochs.clone();
    epochsByBarrier.values().forEach(epoch -> epoch.tasksAndWaits = 0);
    graph.forEachBatch(batch -> forEachEdge(batch, open, sink), Column.INPUTS);
  }

  private static void forEachEdge(NodeBatch batch, Epoch[] open, EdgeSink sink) {
    for (int at = 0; at < batch.size(); at++) {
      long node = batch.node(at);
      if (batch.isTask(at) || batch.kind(at) == NodeKind.AWAIT) {
        Epoch epoch = open[batch.graphOf(at)];
        if (epoch.barrier != NONE) {
          epoch.tasksAndWaits++;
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
  }
}
