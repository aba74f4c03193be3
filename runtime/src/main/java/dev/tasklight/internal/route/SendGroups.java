package dev.tasklight.internal.route;

import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Ownership;
import dev.tasklight.trace.Activity;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups a task's sends by the object that they carry, so that each object is encoded once and has
 * one owner. All encoding and copying is done before any local task can get a value and change it.
 */
final class SendGroups {
  private static final int FEW = 8;

  private final Activation task;
  private final TaskWorker worker;
  private final Outbound outbound;
  private final int ownRank;
  private final List<SendGroup> groups = new ArrayList<>(2);
  private @Nullable IdentityHashMap<Object, SendGroup> byValue;

  SendGroups(Activation task, TaskWorker worker, Outbound outbound, int ownRank) {
    this.task = task;
    this.worker = worker;
    this.outbound = outbound;
    this.ownRank = ownRank;
  }

  /** Sends the grouped sends that are for other ranks, and leaves all the others staged. */
  void dispatch(long source, boolean movable) {
    Activation first = task.takeStaged();
    FinishCounts.resolve(worker, first, task.running);
    for (Activation send = first; send != null; ) {
      Activation following = send.next;
      send.next = null;
      send.source0 = source;
      if (!send.grouped || sort(send)) {
        task.stage(send);
      }
      send = following;
    }
    settle(movable);
  }

  /** Puts a send in its group, and returns whether it stays on this rank. */
  private boolean sort(Activation send) {
    SendGroup group = groupOf(send.carried());
    group.snapshot = send.owned;
    int rank = send.template.rankOf(send);
    send.placed = rank == ownRank;
    if (send.placed) {
      group.local.add(send);
    } else {
      group.remote.add(send);
      group.remoteRanks.add(rank);
    }
    return send.placed;
  }

  private void settle(boolean movable) {
    if (!movable) {
      noteLoans();
    } else if (!worker.hasLentValues) {
      Aliasing.markMovable(task, groups, worker);
    }
    for (SendGroup group : groups) {
      boolean owned = group.movable || group.snapshot;
      boolean timed = !group.remote.isEmpty() || Ownership.needsCopies(group.local, owned);
      if (timed) {
        worker.recorder.begin(Activity.ROUTE);
      }
      try {
        outbound.sendAll(worker, group.remote, group.remoteRanks);
        Ownership.settle(group.local, owned, worker);
        if (worker.check != null) {
          worker.check.sealForReceivers(group);
        }
      } finally {
        if (timed) {
          worker.recorder.end(Activity.ROUTE);
        }
      }
    }
  }

  /**
   * Notes whether a flush gives objects to readers. Which objects those were is not kept, so no
   * later send of this task may move its value, which might be a part of one of them.
   */
  private void noteLoans() {
    for (SendGroup group : groups) {
      if (!group.snapshot && group.hasReaderOfMutable()) {
        worker.hasLentValues = true;
      }
    }
  }

  private SendGroup groupOf(Object value) {
    if (byValue != null) {
      return byValue.computeIfAbsent(value, this::newGroup);
    }
    for (SendGroup group : groups) {
      if (group.value == value) {
        return group;
      }
    }
    SendGroup added = newGroup(value);
    if (groups.size() > FEW) {
      IdentityHashMap<Object, SendGroup> index = new IdentityHashMap<>();
      groups.forEach(group -> index.put(group.value, group));
      byValue = index;
    }
    return added;
  }

  private SendGroup newGroup(Object value) {
    SendGroup group = new SendGroup(value);
    groups.add(group);
    return group;
  }
}
