package dev.tasklight.internal.flow;

import dev.tasklight.internal.run.GraphRun;
import dev.tasklight.internal.run.Services;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.task.RunStatus;
import dev.tasklight.profile.internal.record.RecordedGraph;

/** The parts of the graph runtime that one flow uses on this rank. Any thread may use it. */
final class FlowRun {
  final GraphRun graph;
  final RunStatus status;
  final Services services;
  final RecordedGraph recorded;
  final FlowBacklog backlog;
  final LoadedObjects loadedObjects = new LoadedObjects();
  final int rank;
  final int ranks;

  FlowRun(GraphRun graph, Services services) {
    this.graph = graph;
    this.services = services;
    status = graph.status;
    recorded = services.recorder().defineGraph(status.graphName);
    backlog = new FlowBacklog(status, services);
    status.channel.watch(backlog);
    rank = services.rank();
    ranks = services.ranks();
  }

  /** Fails the flow on every rank, because their loops are not the same. */
  void failForDifferentLoops(ThreadContext context, String evidence) {
    String message =
        ("the ranks' loops differ in " + this + ": " + evidence)
            + "; every rank must submit the same tasks, with the same keys, data and owners,"
            + " in the same order";
    services.failures().raise(context, status.channel.id(), message, null);
    status.end();
  }

  @Override
  public String toString() {
    return "flow '" + status.graphName + "'";
  }
}
