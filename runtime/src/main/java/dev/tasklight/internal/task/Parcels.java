package dev.tasklight.internal.task;

import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.InputKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Groups a task's sends by the object that they carry, so that each object is encoded once and has
 * one owner. All encoding and copying is done before any local task can get a value and change it.
 */
final class Parcels {
  /** The sends of one object. */
  private static final class Parcel {
    final Object value;
    final List<Instance> local = new ArrayList<>(2);
    final List<Instance> remote = new ArrayList<>(0);
    final List<Integer> remoteRanks = new ArrayList<>(0);

    Parcel(Object value) {
      this.value = value;
    }
  }

  private static final int FEW = 8;

  private final Instance task;
  private final List<Parcel> parcels = new ArrayList<>(2);
  private @Nullable IdentityHashMap<Object, Parcel> byValue;
  private @Nullable Set<Object> gathered;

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
    for (Parcel parcel : parcels) {
      boolean owned = movable && Ownership.anyWantsToOwn(parcel.local) && !isReadOnly(parcel.value);
      boolean laborious = !parcel.remote.isEmpty() || Ownership.needsCopies(parcel.local, owned);
      if (laborious) {
        worker.recorder.begin(Activity.ROUTE);
      }
      try {
        task.node.graph.outbound.sendAll(worker, parcel.remote, parcel.remoteRanks);
        Ownership.settle(parcel.local, owned, worker);
      } finally {
        if (laborious) {
          worker.recorder.end(Activity.ROUTE);
        }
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

  /** Whether the task is forwarding a value that other readers may hold too. */
  private boolean isReadOnly(Object value) {
    for (Inlet inlet : task.node.inlets) {
      if ((inlet.isReadOnly() && task.value(inlet.index) == value)
          || (inlet.kind == InputKind.GATHERS && gathered().contains(value))) {
        return true;
      }
    }
    return false;
  }

  private Set<Object> gathered() {
    if (gathered == null) {
      gathered = Collections.newSetFromMap(new IdentityHashMap<>());
      for (Inlet inlet : task.node.inlets) {
        if (task.value(inlet.index) instanceof Gathering values) {
          gathered.addAll(values);
        }
      }
    }
    return gathered;
  }
}
