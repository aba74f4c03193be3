package dev.tasklight.internal.route;

import dev.tasklight.internal.match.Matcher;
import dev.tasklight.internal.schedule.WorkCounter;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Slot;
import dev.tasklight.trace.Activity;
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
      if (!movable || !settleSoleObject(task, worker)) {
        new SendGroups(task, worker, outbound, ownRank).dispatch(source, movable);
      }
    }
    Activation newest = task.next;
    if (newest != null && newest.next == null) {
      task.next = null;
      return routeOne(newest, worker, source);
    }
    return routeEach(task, worker, source);
  }

  private @Nullable Activation routeEach(Activation task, TaskWorker worker, long source) {
    Activation best = null;
    for (Activation send = task.takeStaged(); send != null; ) {
      Activation following = send.next;
      send.next = null;
      Activation ready = routeOne(send, worker, source);
      if (ready != null) {
        best = best == null ? ready : keepBetter(best, ready, worker);
      }
      send = following;
    }
    return best;
  }

  /** Returns the task on this rank that the send has made ready, if any. */
  private @Nullable Activation routeOne(Activation send, TaskWorker worker, long source) {
    send.source0 = source;
    int rank = send.placed ? ownRank : send.template.rankOf(send);
    if (rank != ownRank) {
      sendAway(send, rank, worker);
      return null;
    }
    // A trace with detail counts every value that reaches the matcher.
    return send.inlet.startsTask && !worker.recorder.wantsDetail()
        ? send
        : matcher.arrive(send, worker);
  }

  /**
   * The quick path, for a finished task that sends one object once and needs no copy of it. Returns
   * false, having changed nothing, if the sends need {@link SendGroups}.
   */
  private static boolean settleSoleObject(Activation task, TaskWorker worker) {
    if (worker.check != null || worker.hasLentValues) {
      return false;
    }
    Activation sole = null;
    for (Activation send = task.next; send != null; send = send.next) {
      if (send.slot == Slot.FINISH || (send.grouped && sole != null)) {
        return false;
      }
      sole = send.grouped ? send : sole;
    }
    if (sole == null || sole.owned || !sole.inlet.needsOwnership) {
      return true;
    }
    sole.owned = Aliasing.isPlainlyUnshared(task, sole);
    return sole.owned;
  }

  private void sendAway(Activation send, int rank, TaskWorker worker) {
    if (!send.grouped) {
      outbound.send(worker, rank, send);
      return;
    }
    worker.recorder.begin(Activity.ROUTE); // Encoding an object can take long enough to show.
    try {
      outbound.send(worker, rank, send);
    } finally {
      worker.recorder.end(Activity.ROUTE);
    }
  }

  /** Returns the task with the higher priority, and submits the other. */
  private Activation keepBetter(Activation kept, Activation ready, Worker worker) {
    boolean better = ready.priority > kept.priority;
    work.submit(better ? kept : ready, worker);
    return better ? ready : kept;
  }
}
