package dev.tasklight.analysis.internal.replay;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.trace.TracedRank;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One simulated run. A free worker takes its rank's ready task of highest priority, and among
 * equals the one that really began first. All that the scenario leaves alone takes as long as it
 * did.
 */
final class Replay implements AutoCloseable {
  /** Over thirty years. Simulated times stop here, so that no sum overflows. */
  static final long LONGEST_NS = 1L << 60;

  // Once a node has no input left to wait for, its entry in inputsLeft holds one of these stages.
  private static final long DUE = 0;
  private static final long UNDER_WAY = -1;

  private final ReplayPlan plan;
  private final ExecutedGraph graph;
  private final Scenario scenario;
  private final Longs inputsLeft;
  private final Longs lastInputNs;
  private final NodeQueues queues;
  private final long[] readyTasks;
  private final long[] freeWorkers;
  private final BitSet changedRanks = new BitSet();
  private final @Nullable Longs pathsToEnd;
  private long events = NONE;
  private long firstBeginNs = Long.MAX_VALUE;
  private long lastEndNs;

  private Replay(ReplayPlan plan, Scenario scenario) {
    this.plan = plan;
    this.graph = plan.graph();
    this.scenario = scenario;
    inputsLeft = new Longs(graph.scratch(), graph.size());
    lastInputNs = new Longs(graph.scratch(), graph.size());
    queues = new NodeQueues(graph.scratch(), graph.size());
    pathsToEnd = scenario.longestPathFirst ? plan.pathsToEnd(scenario.taskNs) : null;
    readyTasks = new long[graph.trace().ranks().size()];
    freeWorkers = new long[readyTasks.length];
    Arrays.fill(readyTasks, NONE);
    for (TracedRank rank : graph.selection().ranks()) {
      int workers = scenario.workers > 0 ? scenario.workers : Math.max(1, rank.workers());
      freeWorkers[scenario.pooled ? 0 : rank.rank()] += workers;
    }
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
    for (long edge = 0; edge < plan.firstSuccessor(graph.size()); edge++) {
      inputsLeft.increase(plan.successor(edge), 1);
    }
    for (long node = graph.size() - 1; node >= 0; node--) {
      if (inputsLeft.get(node) == DUE) {
        schedule(node, plan.readyNs(node) - heldUpNs(node));
      }
    }
    while (events != NONE) {
      long nowNs = queues.key(events);
      while (events != NONE && queues.key(events) == nowNs) {
        long node = events;
        events = queues.removeFirst(events);
        step(node, nowNs);
      }
      for (int rank = changedRanks.nextSetBit(0);
          rank >= 0;
          rank = changedRanks.nextSetBit(rank + 1)) {
        dispatch(rank, nowNs);
      }
      changedRanks.clear();
    }
  }

  private void step(long node, long nowNs) {
    boolean due = inputsLeft.get(node) == DUE;
    inputsLeft.set(node, UNDER_WAY);
    if (graph.isTask(node)) {
      int rank = scenario.pooled ? 0 : graph.rank(node);
      changedRanks.set(rank);
      if (due) {
        long priority = pathsToEnd == null ? graph.priority(node) : pathsToEnd.get(node);
        readyTasks[rank] = queues.add(readyTasks[rank], node, ~priority);
      } else {
        freeWorkers[rank]++;
      }
    } else if (due && graph.kind(node) == NodeKind.MESSAGE && graph.isWhole(node)) {
      schedule(node, scenario.network.arrivalNs(graph, node, nowNs));
    } else if (due && graph.kind(node) == NodeKind.AWAIT) {
      // It needs no worker, and what it waits for is no faster for a faster body.
      schedule(node, nowNs + graph.durationNs(node));
      lastEndNs = Math.max(lastEndNs, bounded(nowNs + graph.durationNs(node)));
    } else {
      for (long edge = plan.firstSuccessor(node); edge < plan.firstSuccessor(node + 1); edge++) {
        deliver(plan.successor(edge), nowNs);
      }
    }
  }

  private void dispatch(int rank, long nowNs) {
    while (freeWorkers[rank] > 0 && readyTasks[rank] != NONE) {
      long task = readyTasks[rank];
      readyTasks[rank] = queues.removeFirst(task);
      freeWorkers[rank]--;
      begin(
          task,
          scenario.dispatchFree
              ? nowNs
              : after(nowNs, scenario.dispatchFactor * plan.delayNs(task)));
    }
  }

  /** All that a task will deliver is known when it begins: at its end, or part of the way in. */
  private void begin(long task, long beginNs) {
    double durationNs = scenario.taskNs.applyAsDouble(task);
    long endNs =
        scenario.contention == null
            ? after(beginNs, durationNs)
            : scenario.contention.endNs(task, beginNs, durationNs);
    double scale = (double) (endNs - beginNs) / Math.max(1, graph.durationNs(task));
    firstBeginNs = Math.min(firstBeginNs, beginNs);
    lastEndNs = Math.max(lastEndNs, endNs);
    schedule(
        task,
        Math.max(beginNs, endNs - Math.round(durationNs * scenario.offWorker.applyAsDouble(task))));
    for (long edge = plan.firstSuccessor(task); edge < plan.firstSuccessor(task + 1); edge++) {
      long successor = plan.successor(edge);
      long intoNs = Math.min(graph.beginNs(successor), graph.endNs(task)) - graph.beginNs(task);
      deliver(successor, after(beginNs, Math.max(0, intoNs) * scale));
    }
  }

  static long after(long timeNs, double delayNs) {
    return bounded(timeNs + bounded(Math.round(delayNs)));
  }

  private void deliver(long node, long timeNs) {
    long lastNs = Math.max(lastInputNs.get(node), timeNs);
    lastInputNs.set(node, lastNs);
    if (inputsLeft.increase(node, -1) == DUE) {
      schedule(node, lastNs + delayBefore(node));
    }
  }

  private long delayBefore(long node) {
    return switch (graph.kind(node)) {
      case TASK -> 0;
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

  private void schedule(long node, long timeNs) {
    events = queues.add(events, node, bounded(timeNs));
  }

  @Override
  public void close() {
    inputsLeft.close();
    lastInputNs.close();
    queues.close();
    if (pathsToEnd != null) {
      pathsToEnd.close();
    }
  }
}
