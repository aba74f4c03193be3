package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.graph.NodeBatch.Column;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.store.Background;
import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.trace.TracedRank;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What all replays of a graph share: its edges turned forwards, and the delay before each node. */
public final class ReplayPlan implements AutoCloseable {
  private final ExecutedGraph graph;
  private final Background<Successors> successors;
  private final Longs delays;
  private final boolean holes;
  private final List<Background<Long>> started = new ArrayList<>();

  public ReplayPlan(ExecutedGraph graph) {
    this.graph = graph;
    holes = graph.hasHoles();
    successors = Background.start(() -> new Successors(graph));
    delays = measureDelays();
  }

  /** Replays the graph, and returns the time from the first task's begin to the last task's end. */
  public long wallNs(Scenario scenario) {
    return Replay.wallNs(this, scenario);
  }

  /** Starts a replay on another thread. What is returned waits for its {@link #wallNs}. */
  public Supplier<Long> startReplay(Scenario scenario) {
    return start(() -> wallNs(scenario));
  }

  /** Starts work that reads this plan, and that {@link #close} therefore waits for. */
  Supplier<Long> start(Supplier<Long> work) {
    Background<Long> background = Background.start(work);
    started.add(background);
    return background;
  }

  /**
   * A time that {@link #wallNs} cannot beat, for a tenth of its cost: that of the busiest rank, if
   * its workers never waited.
   */
  public long leastWallNs(Scenario scenario) {
    long[] workers = scenario.workersOfPools(graph);
    double[] busyNs = new double[workers.length];
    long[] longestDelayNs = new long[workers.length];
    NodeBatch.forEachTask(
        graph,
        (batch, at) -> {
          long task = batch.node(at);
          int pool = scenario.poolOf(batch.rank(at));
          long delayNs = Math.round(scenario.dispatchNs(delayNs(task)));
          double taskNs = scenario.taskTime.ns(task, batch.durationNs(at));
          long offWorkerNs = Math.round(taskNs * scenario.offWorker.applyAsDouble(task));
          busyNs[pool] += (double) (delayNs + Math.max(0, Math.round(taskNs) - offWorkerNs));
          longestDelayNs[pool] = Math.max(longestDelayNs[pool], delayNs);
        });
    // Each worker's first delay may be over before the first task begins.
    return IntStream.range(0, workers.length)
        .mapToLong(
            pool -> (long) (busyNs[pool] / Math.max(1, workers[pool])) - longestDelayNs[pool])
        .reduce(0, Math::max);
  }

  /** For each node, the most task time on any path from its begin to the end of the run. */
  Longs pathsToEnd(Scenario.TaskTime taskTime) {
    Successors edges = successors();
    Longs paths = new Longs(graph.scratch(), graph.size());
    for (long node = graph.size() - 1; node >= 0; node--) {
      long longestNs = 0;
      for (long edge = edges.first(node), end = edges.first(node + 1); edge < end; edge++) {
        longestNs = Math.max(longestNs, paths.get(edges.get(edge)));
      }
      long ownNs =
          graph.isTask(node)
              ? Replay.bounded(Math.round(taskTime.ns(node, graph.durationNs(node))))
              : 0;
      ownNs += graph.kind(node) == NodeKind.AWAIT ? graph.durationNs(node) : 0;
      paths.set(node, Replay.bounded(longestNs + ownNs));
    }
    return paths;
  }

  ExecutedGraph graph() {
    return graph;
  }

  Successors successors() {
    return successors.get();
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

  private Longs measureDelays() {
    Longs measured = new Longs(graph.scratch());
    long[] freeSinceNs = new long[graph.trace().threads().size()];
    Arrays.fill(freeSinceNs, graph.startNs());
    BitSet busy = graph.creditWaits.isEmpty() ? new BitSet() : busyRanks();
    graph.forEachBatch(
        batch -> {
          for (int at = 0; at < batch.size(); at++) {
            measured.add(
                Math.max(0, batch.beginNs(at) - couldBeginNs(batch, at, freeSinceNs, busy)));
          }
        },
        Column.TIMES,
        Column.INPUTS);
    return measured;
  }

  private long couldBeginNs(NodeBatch batch, int at, long[] freeSinceNs, BitSet busy) {
    long couldNs =
        batch.firstInput(at) == batch.inputsEnd(at) ? readyNs(batch.node(at)) : batch.readyNs(at);
    if (!batch.isTask(at)) {
      return couldNs;
    }
    couldNs = Math.max(couldNs, freeSinceNs[batch.thread(at)]);
    freeSinceNs[batch.thread(at)] = batch.endNs(at);
    return busy.isEmpty()
        ? couldNs
        : couldNs
            + graph.creditWaits.between(batch.rank(at), couldNs, batch.beginNs(at), busy::get);
  }

  /**
   * The ranks that ran tasks for most of the time. A wait for credit from one of those was due to
   * its tasks, so a replay leaves it out and lets the tasks set the pace. Any other wait for credit
   * stays, since it may be all that shows a slow link.
   */
  private BitSet busyRanks() {
    long[] taskNs = new long[graph.trace().ranks().size()];
    NodeBatch.forEachTask(graph, (batch, at) -> taskNs[batch.rank(at)] += batch.durationNs(at));
    BitSet busy = new BitSet();
    for (TracedRank rank : graph.selection().ranks()) {
      busy.set(rank.rank(), 2.0 * taskNs[rank.rank()] > (double) rank.workers() * graph.wallNs());
    }
    return busy;
  }

  /** Waits for the replays that nobody came back for, since they read its tables. */
  @Override
  public void close() {
    started.forEach(Background::awaitEnd);
    if (successors.awaitEnd()) {
      successors().close();
    }
    delays.close();
  }
}
