package dev.tasklight.analysis.internal.replay;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.trace.TracedRank;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.LongToDoubleFunction;

/** What all replays of a graph share: its edges turned forwards, and the delay before each node. */
public final class ReplayPlan implements AutoCloseable {
  private interface EdgeSink {
    void accept(long from, long to);
  }

  private final ExecutedGraph graph;
  private final Longs firstSuccessor;
  private final Longs successors;
  private final Longs delays;
  private final boolean holes;

  public ReplayPlan(ExecutedGraph graph) {
    this.graph = graph;
    holes = graph.hasHoles();
    firstSuccessor = new Longs(graph.scratch(), graph.size() + 1);
    forEachEdge((from, to) -> firstSuccessor.increase(from, 1));
    for (long node = 1; node <= graph.size(); node++) {
      firstSuccessor.increase(node, firstSuccessor.get(node - 1));
    }
    successors = new Longs(graph.scratch(), firstSuccessor.get(graph.size()));
    forEachEdge((from, to) -> successors.set(firstSuccessor.increase(from, -1), to));
    delays = measureDelays();
  }

  /** Replays the graph, and returns the time from the first task's begin to the last task's end. */
  public long wallNs(Scenario scenario) {
    return Replay.wallNs(this, scenario);
  }

  /** For each node, the most task time on any path from its begin to the end of the run. */
  Longs pathsToEnd(LongToDoubleFunction taskNs) {
    Longs paths = new Longs(graph.scratch(), graph.size());
    for (long node = graph.size() - 1; node >= 0; node--) {
      long longestNs = 0;
      for (long edge = firstSuccessor(node); edge < firstSuccessor(node + 1); edge++) {
        longestNs = Math.max(longestNs, paths.get(successor(edge)));
      }
      long ownNs = graph.isTask(node) ? Replay.bounded(Math.round(taskNs.applyAsDouble(node))) : 0;
      ownNs += graph.kind(node) == NodeKind.AWAIT ? graph.durationNs(node) : 0;
      paths.set(node, Replay.bounded(longestNs + ownNs));
    }
    return paths;
  }

  ExecutedGraph graph() {
    return graph;
  }

  /** A node's successors are numbered from here up to where the next node's start. */
  long firstSuccessor(long node) {
    return firstSuccessor.get(node);
  }

  long successor(long index) {
    return successors.get(index);
  }

  /** How long a node took to begin once it had its inputs and, if it is a task, its worker. */
  long delayNs(long node) {
    return delays.get(node);
  }

  /**
   * When a node had its inputs. A task with none in the graph had them before the window began,
   * unless they may have fallen into a hole: then it is kept to when it really began.
   */
  long readyNs(long node) {
    boolean hasNone = graph.isTask(node) && graph.firstInput(node) == graph.inputsEnd(node);
    return hasNone && !holes ? graph.startNs() : graph.readyNs(node);
  }

  /** The graph's inputs, and an edge from each task to the barrier that ends its epoch. */
  private void forEachEdge(EdgeSink sink) {
    long[] nextBarrier = new long[graph.graphCount()];
    Arrays.fill(nextBarrier, NONE);
    for (long node = graph.size() - 1; node >= 0; node--) {
      if (graph.kind(node) == NodeKind.BARRIER) {
        nextBarrier[graph.graphOf(node)] = node;
      } else if (graph.taskOf(node) != NONE && nextBarrier[graph.graphOf(node)] != NONE) {
        sink.accept(node, nextBarrier[graph.graphOf(node)]);
      }
      for (long input = graph.firstInput(node), end = graph.inputsEnd(node); input < end; input++) {
        sink.accept(graph.inputNode(input), node);
      }
    }
  }

  private Longs measureDelays() {
    Longs measured = new Longs(graph.scratch());
    long[] freeSinceNs = new long[graph.trace().threads().size()];
    Arrays.fill(freeSinceNs, graph.startNs());
    BitSet busy = graph.creditWaits.isEmpty() ? new BitSet() : busyRanks();
    for (long node = 0; node < graph.size(); node++) {
      long couldBeginNs = readyNs(node);
      if (graph.isTask(node)) {
        int worker = graph.thread(node).index();
        couldBeginNs = Math.max(couldBeginNs, freeSinceNs[worker]);
        freeSinceNs[worker] = graph.endNs(node);
        if (!busy.isEmpty()) {
          couldBeginNs +=
              graph.creditWaits.between(
                  graph.rank(node), couldBeginNs, graph.beginNs(node), busy::get);
        }
      }
      measured.add(Math.max(0, graph.beginNs(node) - couldBeginNs));
    }
    return measured;
  }

  /**
   * The ranks that ran tasks for most of the time. A wait for credit from one of those was due to
   * its tasks, so a replay leaves it out and lets the tasks set the pace. Any other wait for credit
   * stays, since it may be all that shows a slow link.
   */
  private BitSet busyRanks() {
    long[] taskNs = new long[graph.trace().ranks().size()];
    graph.forEachTask(task -> taskNs[graph.rank(task)] += graph.durationNs(task));
    BitSet busy = new BitSet();
    for (TracedRank rank : graph.selection().ranks()) {
      busy.set(rank.rank(), 2.0 * taskNs[rank.rank()] > (double) rank.workers() * graph.wallNs());
    }
    return busy;
  }

  @Override
  public void close() {
    firstSuccessor.close();
    successors.close();
    delays.close();
  }
}
