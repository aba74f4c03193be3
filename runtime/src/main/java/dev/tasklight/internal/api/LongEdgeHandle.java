package dev.tasklight.internal.api;

import dev.tasklight.LongEdge;
import dev.tasklight.Task;
import dev.tasklight.internal.codec.ScalarCodec;
import dev.tasklight.internal.model.Junction;
import dev.tasklight.internal.route.Staging;
import dev.tasklight.internal.route.Staging.Manner;
import dev.tasklight.internal.task.Slot;

record LongEdgeHandle<V>(Junction destination) implements LongEdge<V>, Handle {
  @Override
  public void send(Task task, long key, V value) {
    Staging.stageLong(task, destination, key, Slot.VALUE, value, Manner.SEND);
  }

  @Override
  public void send(Task task, long key, int slot, V value) {
    Staging.stageLong(task, destination, key, Slot.numbered(slot), value, Manner.SEND);
  }

  @Override
  public void broadcast(Task task, long[] keys, V value) {
    for (long key : keys) {
      Staging.stageLong(task, destination, key, Slot.VALUE, value, Manner.BROADCAST);
    }
  }

  @Override
  public void share(Task task, long key, V value) {
    Staging.stageLong(task, destination, key, Slot.VALUE, value, Manner.SHARE);
  }

  @Override
  public void share(Task task, long key, int slot, V value) {
    Staging.stageLong(task, destination, key, Slot.numbered(slot), value, Manner.SHARE);
  }

  @Override
  public void signal(Task task, long key) {
    Staging.stageLong(task, destination, key, Slot.SIGNAL, ScalarCodec.SIGNALLED, Manner.SEND);
  }

  @Override
  public void expect(Task task, long key, long count) {
    Staging.stageLong(task, destination, key, Slot.EXPECT, Slot.count(count), Manner.SEND);
  }

  @Override
  public void finish(Task task, long key) {
    Staging.stageLong(task, destination, key, Slot.FINISH, ScalarCodec.SIGNALLED, Manner.SEND);
  }
}
