package dev.tasklight.internal.task;

import dev.tasklight.Task;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.model.Junction;

/** What a body's sends do at once: check, and join the task's list, to be routed later. */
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
    Instance sender = sender(task, edge);
    for (Link link : sender.node.outlets[edge.index]) {
      KeyType keyType = link.inlet().node.keyType;
      Object snapshot = keyType.snapshot(key);
      add(sender, link, snapshot, keyType.bits(snapshot), slot, value, manner);
    }
  }

  public static void stageLong(
      Task task, Junction edge, long key, int slot, Object value, Manner manner) {
    Instance sender = sender(task, edge);
    for (Link link : sender.node.outlets[edge.index]) {
      add(sender, link, link.inlet().node.keyType.objectOf(key), key, slot, value, manner);
    }
  }

  private static Instance sender(Task task, Junction edge) {
    Instance sender = (Instance) task;
    if (sender.node.spec != edge.sender) {
      throw sender.misused("send on " + edge);
    }
    sender.ownWorker("send");
    return sender;
  }

  private static void add(
      Instance sender, Link link, Object key, long bits, int slot, Object value, Manner manner) {
    Inlet inlet = link.inlet();
    inlet.checkAccepts(slot, value);
    Instance send = new Instance(inlet, key, bits, slot, value);
    send.edge = link.edge();
    if (!inlet.scalar || inlet.open || manner == Manner.BROADCAST) {
      prepareSorting(sender, send, manner);
    }
    sender.stage(send);
  }

  private static void prepareSorting(Instance sender, Instance send, Manner manner) {
    sender.needsSorting = true;
    if (send.slot < Slot.VALUE) {
      return;
    }
    send.grouped = !send.inlet.scalar || manner == Manner.BROADCAST;
    if (manner == Manner.SHARE) {
      send.value0 = Ownership.copy(send, send.carried(), sender.ownWorker("share"));
      send.owned = true;
    } else if (sender.rest != null && sender.rest.audit != null) {
      sender.rest.audit.noteSent(send);
    }
  }
}
