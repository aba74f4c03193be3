package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.trace.TracedRank;
import java.util.function.Consumer;
import java.util.function.LongToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Replay} changes. A new scenario changes nothing, and each method returns a copy
 * with one more change. Tasks are given as nodes of the graph.
 *
 * <p>Copies share their functions, and two replays may run at once, so a function must change no
 * state.
 */
public final class Scenario {
  /** How long a task takes, given how long it took. */
  @FunctionalInterface
  interface TaskTime {
    TaskTime MEASURED = (task, measuredNs) -> (double) measuredNs;

    double ns(long task, long measuredNs);
  }

  /** On each rank; 0 for as many as there were. */
  int workers;

  /** Whether any worker of the job may run any task. */
  boolean pooled;

  /** Whether the runtime's time before each task is left out. */
  boolean dispatchFree;

  /** What is left of that time, if it is not. */
  double dispatchFactor = 1;

  /** Whether the longest path to the end replaces the tasks' priorities. */
  boolean longestPathFirst;

  Network network = Network.MEASURED;
  TaskTime taskTime = TaskTime.MEASURED;

  /** The fraction of a task for which it needs no worker. */
  LongToDoubleFunction offWorker = task -> 0;

  private boolean freesWorkers;

  @Nullable Contention contention;

  public Scenario() {}

  private Scenario(Scenario other) {
    workers = other.workers;
    pooled = other.pooled;
    dispatchFree = other.dispatchFree;
    dispatchFactor = other.dispatchFactor;
    longestPathFirst = other.longestPathFirst;
    network = other.network;
    taskTime = other.taskTime;
    offWorker = other.offWorker;
    freesWorkers = other.freesWorkers;
    contention = other.contention;
  }

  public Scenario withLongestPathFirst() {
    return with(copy -> copy.longestPathFirst = true);
  }

  public Scenario withOffWorker(LongToDoubleFunction fraction) {
    return with(
        copy -> {
          copy.offWorker = fraction;
          copy.freesWorkers = true;
        });
  }

  /** Multiplies each task's present duration by a factor. */
  public Scenario scaled(LongToDoubleFunction factor) {
    return with(
        copy -> copy.taskTime = (task, ns) -> taskTime.ns(task, ns) * factor.applyAsDouble(task));
  }

  /** Multiplies the runtime's time before each task by a factor. */
  public Scenario withDispatchScaled(double factor) {
    return with(copy -> copy.dispatchFactor *= factor);
  }

  /** Shortens each task to a limit of its own, if it is longer. */
  public Scenario capped(LongToDoubleFunction mostNs) {
    return with(
        copy ->
            copy.taskTime =
                (task, ns) -> Math.min(taskTime.ns(task, ns), mostNs.applyAsDouble(task)));
  }

  /** Takes the waits for locks out of the tasks. */
  public Scenario withoutLockWaits(Locks locks) {
    return scaled(locks::factorWithoutWait);
  }

  /**
   * Whether tasks and the runtime only take other times, on the same workers and by the same rules.
   */
  boolean changesOnlyTimes() {
    return workers == 0
        && !pooled
        && !dispatchFree
        && !longestPathFirst
        && network == Network.MEASURED
        && !freesWorkers
        && contention == null;
  }

  /** The rank whose workers run a rank's tasks. */
  int poolOf(int rank) {
    return pooled ? 0 : rank;
  }

  /** How many workers each {@linkplain #poolOf pool} has. */
  long[] workersOfPools(ExecutedGraph graph) {
    long[] counts = new long[graph.trace().ranks().size()];
    for (TracedRank rank : graph.selection().ranks()) {
      counts[poolOf(rank.rank())] += workers > 0 ? workers : Math.max(1, rank.workers());
    }
    return counts;
  }

  /** The runtime's time before a task, given how long it was. */
  double dispatchNs(long measuredNs) {
    return dispatchFree ? 0 : dispatchFactor * measuredNs;
  }

  Scenario with(Consumer<Scenario> change) {
    Scenario copy = new Scenario(this);
    change.accept(copy);
    return copy;
  }
}
