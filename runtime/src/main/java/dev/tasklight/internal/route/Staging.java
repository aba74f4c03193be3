package dev.tasklight.internal.route;

import dev.tasklight.Task;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.model.Junction;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.Link;
import dev.tasklight.internal.task.Ownership;
import dev.tasklight.internal.task.Slot;

/**
 * The first step of a send. It is checked and added to its task's list of staged sends, which the
 * {@link Router} delivers when the body returns or flushes.
 */
public final class Staging {
  /** How a value is handed over. */
  public enum Manner {
    SEND,
    BROADCAST,
    SHARE
  }

  private Staging() {}

  public static void stage(
      Task task, Junction edge, Object key, int slot, Object value, Manner manner) {
    Activation sender = (Activation) task;
    TaskWorker worker = workerOf(sender, edge);
    for (Link link : sender.template.outlets[edge.index]) {
      KeyType keyType = link.inlet().template.keyType;
      Object snapshot = keyType.snapshot(key);
      sender.stage(newSend(worker, link, snapshot, keyType.bits(snapshot), slot, value, manner));
    }
  }

  public static void stageLong(
      Task task, Junction edge, long key, int slot, Object value, Manner manner) {
    Activation sender = (Activation) task;
    TaskWorker worker = workerOf(sender, edge);
    for (Link link : sender.template.outlets[edge.index]) {
      Object boxed = link.inlet().template.keyType.objectOf(key);
      sender.stage(newSend(worker, link, boxed, key, slot, value, manner));
    }
  }

  private static TaskWorker workerOf(Activation sender, Junction edge) {
    if (sender.template.spec != edge.sender) {
      throw sender.misused("send on " + edge);
    }
    return TaskWorker.inBodyOf(sender, "send");
  }

  private static Activation newSend(
      TaskWorker worker, Link link, Object key, long bits, int slot, Object value, Manner manner) {
    Inlet inlet = link.inlet();
    inlet.checkAccepts(slot, value);
    Activation send = new Activation(inlet, key, bits, slot, value);
    send.edge = link.edge();
    if (!inlet.scalar || inlet.open || manner == Manner.BROADCAST) {
      prepareGrouping(worker, send, manner);
    }
    return send;
  }

  private static void prepareGrouping(TaskWorker worker, Activation send, Manner manner) {
    worker.needsGrouping = true;
    if (send.slot < Slot.VALUE) {
      return; // It carries none of the program's objects.
    }
    send.grouped = !send.inlet.scalar || manner == Manner.BROADCAST;
    if (manner == Manner.SHARE) {
      send.value0 = Ownership.copy(send, send.carried(), worker);
      send.owned = true;
    } else if (worker.check != null) {
      worker.check.noteSent(send);
    }
  }
}
