package dev.tasklight.internal.route;

import dev.tasklight.internal.match.Matcher;
import dev.tasklight.internal.schedule.WorkCounter;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Activation;
import org.jspecify.annotations.Nullable;

/** Takes each staged send to the rank that its keymap names: to the matcher, or into a message. */
public final class Router {
  private final int ownRank;
  private final WorkCounter work;
  private final Matcher matcher;
  private final Outbound outbound;

  public Router(int ownRank, WorkCounter work, Matcher matcher, Outbound outbound) {
    this.ownRank = ownRank;
    this.work = work;
    this.matcher = matcher;
    this.outbound = outbound;
  }

  /**
   * Delivers the task's staged sends, and submits the tasks that they complete, except the best.
   *
   * @param source what the receivers will name as the origin of their inputs
   * @param movable whether the sender's objects may themselves be given to takers, which they may
   *     not while its body can still use them
   * @return the best of the completed tasks, which is not yet counted as work
   */
  public @Nullable Activation route(
      Activation task, TaskWorker worker, long source, boolean movable) {
    if (worker.needsGrouping) {
      worker.needsGrouping = false;
      new SendGroups(task, worker, outbound, ownRank).dispatch(source, movable);
    }
    Activation send = task.takeStaged();
    Activation best = null;
    while (send != null) {
      Activation following = send.next;
      if (following != null) { // Saves a write barrier for a task's only send.
        send.next = null;
      }
      send.source0 = source;
      int rank = send.placed ? ownRank : send.template.rankOf(send);
      if (rank != ownRank) {
        outbound.send(worker, rank, send);
      } else {
        best = keepBetter(best, matcher.arrive(send, worker), worker);
      }
      send = following;
    }
    return best;
  }

  /** Returns the task with the higher priority, and submits the other. */
  private @Nullable Activation keepBetter(
      @Nullable Activation kept, @Nullable Activation ready, Worker worker) {
    if (kept == null || ready == null) {
      return kept == null ? ready : kept;
    }
    boolean better = ready.priority > kept.priority;
    work.submit(better ? kept : ready, worker);
    return better ? ready : kept;
  }
}
