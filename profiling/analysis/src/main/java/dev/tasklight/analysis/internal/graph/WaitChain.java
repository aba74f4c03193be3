package dev.tasklight.analysis.internal.graph;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.model.Wait;

/**
 * Explains why a task began no sooner. It walks back in time, always to the input that came last,
 * and accounts for every instant on the way.
 */
public final class WaitChain {

  /** Receives stretches, latest first. They abut, and only a task's or a barrier's may be empty. */
  @FunctionalInterface
  public interface Sink {
    /** Takes a stretch and the node that it belongs to, and returns whether to walk on. */
    boolean accept(Wait wait, long node, long fromNs, long toNs);
  }

  private final ExecutedGraph graph;
  private final boolean throughGates;
  private final Sink sink;
  private long nowNs;
  private long floorNs;
  private boolean walking;

  /**
   * Prepares for any number of walks.
   *
   * @param throughGates whether to go on to the task that opened a gate, or to blame the gate
   */
  public WaitChain(ExecutedGraph graph, boolean throughGates, Sink sink) {
    this.graph = graph;
    this.throughGates = throughGates;
    this.sink = sink;
  }

  /** Walks the critical path: from the end of the last task to the begin of the first. */
  public static void criticalPath(ExecutedGraph graph, Sink sink) {
    long last = graph.lastWork;
    if (last == NONE) {
      return;
    }
    long endNs = graph.endNs(last);
    // A stage that has completed still needs a worker to end its task.
    boolean walksOn =
        endNs >= graph.lastEndNs || sink.accept(Wait.QUEUE, last, endNs, graph.lastEndNs);
    if (walksOn && graph.taskOf(last) != NONE) {
      Wait wait = graph.isTask(last) ? Wait.COMPUTE : Wait.AWAIT;
      walksOn = sink.accept(wait, last, graph.beginNs(last), endNs);
    }
    if (walksOn) {
      new WaitChain(graph, true, sink).explain(last, graph.startNs());
    }
  }

  /** Accounts for the time from {@code sinceNs} until the task began. */
  public void explain(long task, long sinceNs) {
    nowNs = graph.beginNs(task);
    floorNs = sinceNs;
    walking = true;
    for (long node = task; node != NONE && walking && nowNs > floorNs; ) {
      node = stepBack(node);
    }
  }

  /**
   * Accounts for the wait before a node and for the input that ended it, and returns that input.
   */
  private long stepBack(long node) {
    long blocker = graph.lastInput(node, true);
    Wait wait = graph.hasLostInput(node) ? Wait.UNKNOWN : waitBefore(node);
    if (blocker != NONE && stopsAtGate(node, blocker)) {
      account(wait, node, graph.endNs(blocker));
      blocker = graph.lastInput(node, false);
      wait = Wait.GATE;
    }
    if (blocker == NONE) {
      boolean fromUser = wait == Wait.SEEDING || wait == Wait.GATE;
      account(fromUser ? wait : originOf(node), node, floorNs);
      return NONE;
    }
    account(wait, node, graph.endNs(blocker));
    account(
        graph.isTask(blocker) ? Wait.COMPUTE : waitBefore(blocker),
        blocker,
        graph.beginNs(blocker));
    return blocker;
  }

  private Wait originOf(long node) {
    return graph.hasLostInput(node) ? Wait.UNKNOWN : Wait.SEEDING;
  }

  private boolean stopsAtGate(long node, long blocker) {
    if (!graph.isTask(node) || blocker == graph.lastInput(node, false)) {
      return false;
    }
    boolean openedByUser =
        !graph.isTask(blocker) && graph.firstInput(blocker) == graph.inputsEnd(blocker);
    return !throughGates || openedByUser;
  }

  private Wait waitBefore(long node) {
    return switch (graph.kind(node)) {
      case TASK, FOLD, FLUSH -> Wait.QUEUE;
      case MESSAGE, PULL -> Wait.TRANSFER;
      case AWAIT -> Wait.AWAIT;
      case SEED -> Wait.SEEDING;
      case RELEASE -> Wait.GATE;
      case BARRIER, FENCE -> Wait.FENCE;
    };
  }

  private void account(Wait wait, long node, long sinceNs) {
    long fromNs = Math.min(nowNs, Math.max(sinceNs, floorNs));
    boolean landmark = wait == Wait.COMPUTE || graph.kind(node) == NodeKind.BARRIER;
    if (walking && (fromNs < nowNs || (landmark && nowNs > floorNs))) {
      walking = sink.accept(wait, node, fromNs, nowNs);
    }
    nowNs = fromNs;
  }
}
