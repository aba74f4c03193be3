package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.graph.NodeBatch.Column;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.store.Longs;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One simulated run. A free worker takes its rank's ready task of highest priority, and among
 * equals the one that really began first. All that the scenario leaves alone takes as long as it
 * did.
 *
 * <p>Only what competes for a worker or a link is simulated in the order of time. The end of any
 * other node is known as soon as its last input is, and is passed on at once.
 */
final class Replay implements AutoCloseable {
  /** Over thirty years. Simulated times stop here, so that no sum overflows. */
  static final long LONGEST_NS = 1L << 60;

  private final ReplayPlan plan;
  private final Successors successors;
  private final ExecutedGraph graph;
  private final Scenario scenario;
  private final Longs inputsLeft;
  private final Longs lastInputNs;

  /** Nodes other than tasks that have all their inputs, and have not yet been passed on. */
  private final NodeQueue passing;

  /** Tasks, and messages that need a link, by the time at which they have their inputs. */
  private final NodeQueue due;

  /** The rank of each busy worker, by the time at which it comes free. */
  private final NodeQueue busyWorkers;

  private final NodeQueue[] readyTasks;
  private final long[] freeWorkers;

  /** The ranks whose tasks or workers changed at this instant. */
  private final int[] changedRanks;

  private final boolean[] isChanged;
  private int changes;
  private final @Nullable Longs pathsToEnd;
  private long firstBeginNs = Long.MAX_VALUE;
  private long lastEndNs;

  private Replay(ReplayPlan plan, Scenario scenario) {
    this.plan = plan;
    this.successors = plan.successors();
    this.graph = plan.graph();
    this.scenario = scenario;
    inputsLeft = new Longs(graph.scratch());
    lastInputNs = new Longs(graph.scratch(), graph.size());
    passing = new NodeQueue(graph.scratch());
    due = new NodeQueue(graph.scratch());
    busyWorkers = new NodeQueue(graph.scratch());
    pathsToEnd = scenario.longestPathFirst ? plan.pathsToEnd(scenario.taskTime) : null;
    readyTasks = new NodeQueue[graph.trace().ranks().size()];
    freeWorkers = scenario.workersOfPools(graph);
    changedRanks = new int[readyTasks.length];
    isChanged = new boolean[readyTasks.length];
    Arrays.setAll(readyTasks, rank -> new NodeQueue(graph.scratch()));
  }

  /** The simulated time from the first task's begin to the last task's end. */
  static long wallNs(ReplayPlan plan, Scenario scenario) {
    try (Replay replay = new Replay(plan, scenario)) {
      replay.run();
      return Math.max(0, replay.lastEndNs - replay.firstBeginNs);
    }
  }

  static long bounded(long timeNs) {
    return Math.min(timeNs, LONGEST_NS);
  }

  private void run() {
    graph.forEachBatch(this::countInputs, Column.INPUTS);
    passOn();
    while (!due.isEmpty() || !busyWorkers.isEmpty()) {
      advanceTo(Math.min(due.firstKey(), busyWorkers.firstKey()));
    }
  }

  private void countInputs(NodeBatch batch) {
    for (int at = 0; at < batch.size(); at++) {
      long count = successors.predecessorCount(batch, at);
      inputsLeft.add(count);
      if (count == 0) {
        long node = batch.node(at);
        long readyNs = plan.readyNs(node) - heldUpNs(node);
        (batch.isTask(at) ? due : passing).add(node, readyNs);
      }
    }
  }

  private void advanceTo(long nowNs) {
    while (busyWorkers.firstKey() == nowNs) {
      int rank = (int) busyWorkers.removeFirst();
      freeWorkers[rank]++;
      noteChange(rank);
    }
    while (due.firstKey() == nowNs) {
      long node = due.removeFirst();
      if (graph.isTask(node)) {
        makeReady(node);
      } else {
        deliverAll(node, scenario.network.arrivalNs(graph, node, nowNs));
        passOn();
      }
    }
    // Ranks may share cores, so the order in which they take tasks must not depend on chance.
    if (changes > 1) {
      Arrays.sort(changedRanks, 0, changes);
    }
    for (int i = 0; i < changes; i++) {
      isChanged[changedRanks[i]] = false;
      dispatch(changedRanks[i], nowNs);
    }
    changes = 0;
    passOn();
  }

  private void makeReady(long task) {
    int rank = scenario.poolOf(graph.rank(task));
    long priority = pathsToEnd == null ? graph.priority(task) : pathsToEnd.get(task);
    readyTasks[rank].add(task, ~priority);
    noteChange(rank);
  }

  private void noteChange(int rank) {
    if (!isChanged[rank]) {
      isChanged[rank] = true;
      changedRanks[changes++] = rank;
    }
  }

  private void passOn() {
    while (!passing.isEmpty()) {
      long beginNs = passing.firstKey();
      long node = passing.removeFirst();
      NodeKind kind = graph.kind(node);
      if (kind == NodeKind.AWAIT) {
        // It needs no worker, and what it waits for is no faster for a faster body.
        long endNs = bounded(beginNs + graph.durationNs(node));
        lastEndNs = Math.max(lastEndNs, endNs);
        deliverAll(node, endNs);
      } else if (kind != NodeKind.MESSAGE || !graph.isWhole(node)) {
        deliverAll(node, beginNs);
      } else if (scenario.network.sharesLinks()) {
        due.add(node, beginNs);
      } else {
        deliverAll(node, scenario.network.arrivalNs(graph, node, beginNs));
      }
    }
  }

  private void deliverAll(long node, long timeNs) {
    for (long edge = successors.first(node), end = successors.first(node + 1); edge < end; edge++) {
      deliver(successors.get(edge), bounded(timeNs));
    }
  }

  private void dispatch(int rank, long nowNs) {
    while (freeWorkers[rank] > 0 && !readyTasks[rank].isEmpty()) {
      long task = readyTasks[rank].removeFirst();
      freeWorkers[rank]--;
      begin(rank, task, after(nowNs, scenario.dispatchNs(plan.delayNs(task))));
    }
  }

  /** All that a task will deliver is known when it begins: at its end, or part of the way in. */
  private void begin(int rank, long task, long beginNs) {
    long realBeginNs = graph.beginNs(task);
    long realNs = graph.endNs(task) - realBeginNs;
    double durationNs = scenario.taskTime.ns(task, realNs);
    long endNs =
        scenario.contention == null
            ? after(beginNs, durationNs)
            : scenario.contention.endNs(task, beginNs, durationNs);

    double scale = (double) (endNs - beginNs) / Math.max(1, realNs);
    firstBeginNs = Math.min(firstBeginNs, beginNs);
    lastEndNs = Math.max(lastEndNs, endNs);
    long offWorkerNs = Math.round(durationNs * scenario.offWorker.applyAsDouble(task));
    busyWorkers.add(rank, Math.max(beginNs, endNs - offWorkerNs));
    for (long edge = successors.first(task), end = successors.first(task + 1); edge < end; edge++) {
      long successor = successors.get(edge);
      long intoNs = Math.min(graph.beginNs(successor) - realBeginNs, realNs);
      deliver(successor, after(beginNs, Math.max(0, intoNs) * scale));
    }
  }

  static long after(long timeNs, double delayNs) {
    return bounded(timeNs + bounded(Math.round(delayNs)));
  }

  private void deliver(long node, long timeNs) {
    long lastNs = Math.max(lastInputNs.get(node), timeNs);
    if (inputsLeft.increase(node, -1) > 0) {
      lastInputNs.set(node, lastNs);
    } else if (graph.isTask(node)) {
      due.add(node, lastNs);
    } else {
      passing.add(node, bounded(lastNs + delayBefore(node)));
    }
  }

  private long delayBefore(long node) {
    return switch (graph.kind(node)) {
      case MESSAGE, PULL -> scenario.network == Network.INSTANT ? 0 : plan.delayNs(node);
      case FENCE ->
          scenario.network == Network.INSTANT
              ? 0
              : Math.max(
                  0, plan.delayNs(node) + scenario.network.extraNsAfter(graph.readyNs(node)));
      case FOLD -> scenario.dispatchFree ? 0 : plan.delayNs(node);
      default -> Math.max(0, plan.delayNs(node) - heldUpNs(node));
    };
  }

  /**
   * A replay leaves out the time that flow control held a seed back, since that depended on the
   * speed of the measured run.
   */
  private long heldUpNs(long node) {
    return graph.kind(node) == NodeKind.SEED ? graph.heldUpNs(node) : 0;
  }

  @Override
  public void close() {
    inputsLeft.close();
    lastInputNs.close();
    passing.close();
    due.close();
    busyWorkers.close();
    Arrays.stream(readyTasks).forEach(NodeQueue::close);
    if (pathsToEnd != null) {
      pathsToEnd.close();
    }
  }
}
