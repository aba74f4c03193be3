package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.store.Longs;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One simulated run. A free worker takes its rank's ready task of highest priority, and among
 * equals the one that really began first. All that the scenario leaves alone takes as long as it
 * did.
 *
 * <p>What competes for a worker or a link is simulated in the order of time. The end of any other
 * node is known as soon as its last input is, and is passed on at once. Only seeds wait for their
 * time too, or all of a program's tasks would queue from the start.
 */
final class Replay implements AutoCloseable {
  /** Over thirty years. Simulated times stop here, so that no sum overflows. */
  static final long LONGEST_NS = 1L << 60;

  private final ReplayPlan plan;
  private final Successors successors;
  private final ExecutedGraph graph;
  private final Scenario scenario;

  // For the nodes that have some of their inputs.
  private final Longs inputsSoFar;
  private final Longs lastInputNs;

  /**
   * The nodes that are to be passed on at once. Recursion would be as deep as a reduction is long.
   */
  private final NodeQueue passing;

  /** The other nodes that have all their inputs, by the time at which they may begin. */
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
    inputsSoFar = new Longs(graph.scratch(), graph.size());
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
    successors.forEachRoot(
        node -> due.add(node, plan.readyNs(node) - heldUpNs(node, graph.kind(node))));
    while (!due.isEmpty() || !busyWorkers.isEmpty()) {
      advanceTo(Math.min(due.firstKey(), busyWorkers.firstKey()));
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
        pass(node, nowNs);
        passAll();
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
    passAll();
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

  private void passAll() {
    while (!passing.isEmpty()) {
      long beginNs = passing.firstKey();
      pass(passing.removeFirst(), beginNs);
    }
  }

  /** Begins a node other than a task. */
  private void pass(long node, long beginNs) {
    NodeKind kind = graph.kind(node);
    long endNs = beginNs;
    if (kind == NodeKind.MESSAGE && graph.isWhole(node)) {
      endNs = bounded(scenario.network.arrivalNs(graph, node, beginNs));
    } else if (kind == NodeKind.AWAIT) {
      // It needs no worker, and what it waits for is no faster for a faster body.
      endNs = bounded(beginNs + graph.durationNs(node));
      lastEndNs = Math.max(lastEndNs, endNs);
    }
    for (long edge = successors.first(node), end = successors.first(node + 1); edge < end; edge++) {
      deliver(successors.get(edge), endNs);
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
    long inputs = successors.predecessorCount(node);
    long lastNs = Math.max(inputs == 1 ? 0 : lastInputNs.get(node), timeNs);
    if (inputs > 1 && inputsSoFar.increase(node, 1) < inputs) {
      lastInputNs.set(node, lastNs);
      return;
    }
    NodeKind kind = graph.kind(node);
    if (kind == NodeKind.TASK) {
      due.add(node, lastNs);
    } else {
      boolean inTurn =
          kind == NodeKind.SEED || (kind == NodeKind.MESSAGE && scenario.network.sharesLinks());
      (inTurn ? due : passing).add(node, bounded(lastNs + delayBefore(node, kind)));
    }
  }

  private long delayBefore(long node, NodeKind kind) {
    return switch (kind) {
      case MESSAGE, PULL -> scenario.network == Network.INSTANT ? 0 : plan.delayNs(node);
      case FENCE ->
          scenario.network == Network.INSTANT
              ? 0
              : Math.max(
                  0, plan.delayNs(node) + scenario.network.extraNsAfter(graph.readyNs(node)));
      case FOLD -> scenario.dispatchFree ? 0 : plan.delayNs(node);
      default -> Math.max(0, plan.delayNs(node) - heldUpNs(node, kind));
    };
  }

  /**
   * A replay leaves out the time that flow control held a seed back, since that depended on the
   * speed of the measured run.
   */
  private long heldUpNs(long node, NodeKind kind) {
    return kind == NodeKind.SEED ? graph.heldUpNs(node) : 0;
  }

  @Override
  public void close() {
    inputsSoFar.close();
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
