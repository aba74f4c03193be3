package dev.tasklight.internal.task;

import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.trace.Activity;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups a task's sends by the object that they carry, so that each object is encoded once and has
 * one owner. All encoding and copying is done before any local task can get a value and change it.
 */
final class Parcels {
  private static final int FEW = 8;

  private final Instance task;
  private final List<Parcel> parcels = new ArrayList<>(2);
  private @Nullable IdentityHashMap<Object, Parcel> byValue;

  private Parcels(Instance task) {
    this.task = task;
  }

  /** Sends the grouped sends that are for other ranks, and returns the list of all the others. */
  static @Nullable Instance dispatch(
      Instance task, @Nullable Instance first, Worker worker, long source, boolean movable) {
    Finishes.resolve(task, first);
    Parcels sorter = new Parcels(task);
    for (Instance send = first; send != null; ) {
      Instance following = send.next;
      send.next = null;
      send.source0 = source;
      if (!send.grouped || sorter.sort(send)) {
        task.stage(send);
      }
      send = following;
    }
    sorter.settle(worker, movable);
    return task.takeStaged();
  }

  /** Puts a send in its parcel, and returns whether it stays on this rank. */
  private boolean sort(Instance send) {
    Parcel parcel = parcelOf(send.carried());
    parcel.snapshot = send.owned;
    int rank = send.node.rankOf(send);
    send.placed = rank == task.node.graph.rank;
    if (send.placed) {
      parcel.local.add(send);
    } else {
      parcel.remote.add(send);
      parcel.remoteRanks.add(rank);
    }
    return send.placed;
  }

  private void settle(Worker worker, boolean movable) {
    if (!movable) {
      noteLoans();
    } else if (task.rest == null || !task.rest.lent) {
      Aliasing.markMovable(task, parcels);
    }
    for (Parcel parcel : parcels) {
      boolean owned = parcel.movable || parcel.snapshot;
      boolean laborious = !parcel.remote.isEmpty() || Ownership.needsCopies(parcel.local, owned);
      if (laborious) {
        worker.recorder.begin(Activity.ROUTE);
      }
      try {
        task.node.graph.outbound.sendAll(worker, parcel.remote, parcel.remoteRanks);
        Ownership.settle(parcel.local, owned, worker);
        if (task.rest != null && task.rest.audit != null) {
          task.rest.audit.sealForReceivers(parcel);
        }
      } finally {
        if (laborious) {
          worker.recorder.end(Activity.ROUTE);
        }
      }
    }
  }

  /** A flush forgets what it has delivered, so any later send might be a part of that. */
  private void noteLoans() {
    for (Parcel parcel : parcels) {
      if (!parcel.snapshot && parcel.hasReaderOfMutable()) {
        task.rest().lent = true;
      }
    }
  }

  private Parcel parcelOf(Object value) {
    if (byValue != null) {
      return byValue.computeIfAbsent(value, this::newParcel);
    }
    for (Parcel parcel : parcels) {
      if (parcel.value == value) {
        return parcel;
      }
    }
    Parcel added = newParcel(value);
    if (parcels.size() > FEW) {
      IdentityHashMap<Object, Parcel> index = new IdentityHashMap<>();
      parcels.forEach(parcel -> index.put(parcel.value, parcel));
      byValue = index;
    }
    return added;
  }

  private Parcel newParcel(Object value) {
    Parcel parcel = new Parcel(value);
    parcels.add(parcel);
    return parcel;
  }
}
