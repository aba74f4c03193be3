package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.WorkerTime;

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
  private final boolean boundHolds;

  public BusyRun(Report report, ExecutedGraph graph) {
    this.report = report;
    this.graph = graph;
    boundHolds = isBusy() && !mayHoldWorkersBack();
  }

  /** False if only a replay can tell the wall time in a scenario. */
  public boolean covers(Scenario scenario) {
    return boundHolds && scenario.changesOnlyTimes();
  }

  /** The wall time in a scenario that it {@link #covers}. */
  public long wallNs(Scenario scenario) {
    double[] freedNs = {(1 - scenario.dispatchFactor) * report.workerTime().runtimeNs()};
    if (scenario.taskTime != Scenario.TaskTime.MEASURED) {
      NodeBatch.forEachTask(
          graph,
          (batch, at) ->
              freedNs[0] +=
                  batch.durationNs(at)
                      - scenario.taskTime.ns(batch.node(at), batch.durationNs(at)));
    }
    return report.wallNs() - Math.round(freedNs[0] / report.workers());
  }

  /**
   * Whether faster workers might have to wait for something that the longest chain leaves out: a
   * gate, a limit, a pull or a count, or a thread that went on seeding.
   */
  private boolean mayHoldWorkersBack() {
    long[] lastSeedNs = {graph.startNs()};
    graph.forEach(NodeKind.SEED, seed -> lastSeedNs[0] = graph.beginNs(seed));
    return graph.hasOrderOnlyInput()
        || lastSeedNs[0] - graph.startNs() > MOST_ERROR * report.wallNs();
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
