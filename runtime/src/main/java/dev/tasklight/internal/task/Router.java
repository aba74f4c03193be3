package dev.tasklight.internal.task;

import dev.tasklight.internal.schedule.Worker;
import org.jspecify.annotations.Nullable;

/** Takes what a task has staged to where its keymaps say. */
final class Router {
  private Router() {}

  /**
   * Delivers the task's staged sends, and submits the tasks that they complete, except the best.
   *
   * @param source what the receivers will name as the origin of their inputs
   * @param movable whether the sender's objects may themselves be given to takers, which they may
   *     not while its body can still use them
   * @return the best of the completed tasks, which is not yet counted as work
   */
  static @Nullable Instance route(Instance task, Worker worker, long source, boolean movable) {
    Instance send =
        task.needsSorting
            ? Parcels.dispatch(task, task.takeStaged(), worker, source, movable)
            : task.takeStaged();
    LiveGraph graph = task.node.graph;
    Instance best = null;
    while (send != null) {
      Instance following = send.next;
      send.next = null;
      send.source0 = source;
      int rank = send.placed ? graph.rank : send.node.rankOf(send);
      if (rank != graph.rank) {
        graph.outbound.send(worker, rank, send);
      } else {
        best = keepBetter(best, Matcher.arrive(send, worker), worker);
      }
      send = following;
    }
    return best;
  }

  private static @Nullable Instance keepBetter(
      @Nullable Instance kept, @Nullable Instance ready, Worker worker) {
    if (kept == null || ready == null) {
      return kept == null ? ready : kept;
    }
    boolean better = ready.priority > kept.priority;
    kept.node.graph.submit(better ? kept : ready, worker);
    return better ? ready : kept;
  }
}
