package dev.tasklight.internal.api;

import dev.tasklight.Edge;
import dev.tasklight.Task;
import dev.tasklight.internal.codec.ScalarCodec;
import dev.tasklight.internal.model.Junction;
import dev.tasklight.internal.route.Staging;
import dev.tasklight.internal.route.Staging.Manner;
import dev.tasklight.internal.task.Slot;

record EdgeHandle<K, V>(Junction destination) implements Edge<K, V>, Handle {
  @Override
  public void send(Task task, K key, V value) {
    Staging.stage(task, destination, key, Slot.VALUE, value, Manner.SEND);
  }

  @Override
  public void send(Task task, K key, int slot, V value) {
    Staging.stage(task, destination, key, Slot.numbered(slot), value, Manner.SEND);
  }

  @Override
  public void broadcast(Task task, Iterable<? extends K> keys, V value) {
    for (K key : keys) {
      Staging.stage(task, destination, key, Slot.VALUE, value, Manner.BROADCAST);
    }
  }

  @Override
  public void share(Task task, K key, V value) {
    Staging.stage(task, destination, key, Slot.VALUE, value, Manner.SHARE);
  }

  @Override
  public void share(Task task, K key, int slot, V value) {
    Staging.stage(task, destination, key, Slot.numbered(slot), value, Manner.SHARE);
  }

  @Override
  public void signal(Task task, K key) {
    Staging.stage(task, destination, key, Slot.SIGNAL, ScalarCodec.SIGNALLED, Manner.SEND);
  }

  @Override
  public void expect(Task task, K key, long count) {
    Staging.stage(task, destination, key, Slot.EXPECT, Slot.count(count), Manner.SEND);
  }

  @Override
  public void finish(Task task, K key) {
    Staging.stage(task, destination, key, Slot.FINISH, ScalarCodec.SIGNALLED, Manner.SEND);
  }
}
