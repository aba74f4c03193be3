package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.graph.NodeBatch.Column;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.WorkerTime;
import java.util.OptionalLong;

/**
 * Spares a large run its replay, where Brent's bound gives the result: workers that take any ready
 * task finish within the longest chain of their even share of the work. So if that chain is short
 * and nobody idled, the time that a fix takes out of the tasks is divided among the workers.
 */
public final class BusyRun {
  /** Replaying fewer takes well under a second, and is more exact. */
  private static final long FEWEST_TASKS = 500_000;

  /** The most that the longest chain may be of the run, and idling of the workers' time. */
  private static final double MOST_ERROR = 0.05;

  private final Report report;
  private final ExecutedGraph graph;

  public BusyRun(Report report, ExecutedGraph graph) {
    this.report = report;
    this.graph = graph;
  }

  /** The wall time in a scenario, or empty if only a replay can tell. */
  public OptionalLong wallNs(Scenario scenario) {
    if (!isBusy() || !scenario.changesOnlyTimes()) {
      return OptionalLong.empty();
    }
    double[] freedNs = {(1 - scenario.dispatchFactor) * report.workerTime().runtimeNs()};
    boolean[] heldBack = {false};
    graph.forEachBatch(
        batch -> {
          heldBack[0] |= mayHoldWorkersBack(batch);
          for (int at = 0; at < batch.size(); at++) {
            if (batch.isTask(at)) {
              freedNs[0] += batch.durationNs(at) - scenario.taskNs.applyAsDouble(batch.node(at));
            }
          }
        },
        Column.TIMES,
        Column.INPUTS);
    return heldBack[0]
        ? OptionalLong.empty()
        : OptionalLong.of(report.wallNs() - Math.round(freedNs[0] / report.workers()));
  }

  /**
   * Whether faster workers might have to wait for something that the longest chain leaves out: a
   * gate, a limit, a pull or a count, or a thread that went on seeding.
   */
  private boolean mayHoldWorkersBack(NodeBatch batch) {
    for (int input = 0, end = batch.firstInput(batch.size()); input < end; input++) {
      if (batch.inputPosition(input) == ExecutedGraph.ORDER_ONLY) {
        return true;
      }
    }
    for (int at = 0; at < batch.size(); at++) {
      if (batch.kind(at) == NodeKind.SEED
          && batch.beginNs(at) - graph.startNs() > MOST_ERROR * report.wallNs()) {
        return true;
      }
    }
    return false;
  }

  /** The bound needs one rank, since a worker cannot take another rank's tasks. */
  private boolean isBusy() {
    WorkerTime time = report.workerTime();
    return graph.trace().ranks().size() == 1
        && !graph.hasHoles()
        && report.tasks().count() >= FEWEST_TASKS
        && report.span().lengthNs() <= MOST_ERROR * report.wallNs()
        && time.taskNs() + time.runtimeNs() >= (1 - MOST_ERROR) * time.totalNs();
  }
}
