package dev.tasklight.internal.route;

import dev.tasklight.Task;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.model.Junction;
import dev.tasklight.internal.schedule.ThreadContext;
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
    if (!(task instanceof Activation sender)) {
      ((OpenTask) task).stage(edge, manner, link -> newSend(link, key, slot, value));
      return;
    }
    TaskWorker worker = workerOf(sender, edge);
    Link[] links = linksOf(sender, edge, worker);
    if (links.length == 1) { // The usual case, which is much quicker outside a loop.
      sender.stage(handOver(worker, newSend(links[0], key, slot, value), manner));
      return;
    }
    for (Link link : links) {
      sender.stage(handOver(worker, newSend(link, key, slot, value), manner));
    }
  }

  public static void stageLong(
      Task task, Junction edge, long key, int slot, Object value, Manner manner) {
    if (!(task instanceof Activation sender)) {
      ((OpenTask) task).stage(edge, manner, link -> newLongSend(link, key, slot, value));
      return;
    }
    TaskWorker worker = workerOf(sender, edge);
    Link[] links = linksOf(sender, edge, worker);
    if (links.length == 1) {
      sender.stage(handOver(worker, newLongSend(links[0], key, slot, value), manner));
      return;
    }
    for (Link link : links) {
      sender.stage(handOver(worker, newLongSend(link, key, slot, value), manner));
    }
  }

  /** Whether a send carries one of the program's objects, and not a signal or a count. */
  static boolean carriesObject(Activation send) {
    return send.slot >= Slot.VALUE;
  }

  private static TaskWorker workerOf(Activation sender, Junction edge) {
    if (sender.template.spec != edge.sender) {
      throw sender.misused("send on " + edge);
    }
    return TaskWorker.inBodyOf(sender, "send");
  }

  private static Link[] linksOf(Activation sender, Junction edge, ThreadContext context) {
    Link[] links = sender.template.outlets[edge.index];
    if (links.length == 0) {
      context.recorder.droppedSend(sender.template.recorded, edge.name);
    }
    return links;
  }

  private static Activation newSend(Link link, Object key, int slot, Object value) {
    KeyType keyType = link.inlet().template.keyType;
    Object snapshot = keyType.snapshot(key);
    return sendOn(link, snapshot, keyType.bits(snapshot), slot, value);
  }

  private static Activation newLongSend(Link link, long key, int slot, Object value) {
    return sendOn(link, link.inlet().template.keyType.objectOf(key), key, slot, value);
  }

  private static Activation sendOn(Link link, Object key, long bits, int slot, Object value) {
    Inlet inlet = link.inlet();
    inlet.checkAccepts(slot, value);
    Activation send = new Activation(inlet, key, bits, slot, value);
    send.edge = link.edge();
    return send;
  }

  private static Activation handOver(TaskWorker worker, Activation send, Manner manner) {
    if (!send.inlet.scalar || send.inlet.open || manner == Manner.BROADCAST) {
      prepareGrouping(worker, send, manner);
    }
    return send;
  }

  private static void prepareGrouping(TaskWorker worker, Activation send, Manner manner) {
    worker.needsGrouping = true;
    if (!carriesObject(send)) {
      return;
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
