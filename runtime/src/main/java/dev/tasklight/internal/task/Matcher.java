package dev.tasklight.internal.task;

import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.trace.Detail;
import org.jspecify.annotations.Nullable;

/** Brings the inputs of a task together, on the task's own rank. */
final class Matcher {
  private Matcher() {}

  /** Delivers a send, and returns its task if that can now run. The send must not be used again. */
  static @Nullable Instance arrive(Instance send, Agent agent) {
    long beginNs = Details.begin(agent);
    Node node = send.node;
    Inlet.Mode mode = send.inlet.mode;
    Instance complete = null;
    if (mode == Inlet.Mode.SOLE) {
      complete = send;
    } else if (mode == Inlet.Mode.PLAIN) {
      complete = matchPlain(send);
    } else if (mode == Inlet.Mode.GENERAL) {
      complete = Collector.collect(send, agent);
    } else {
      node.graph.results(node).add(send);
    }
    Details.end(agent, Detail.SET_INPUT, node, beginNs, 1);
    return complete == null ? null : Admission.admit(complete, agent);
  }

  private static @Nullable Instance matchPlain(Instance send) {
    int input = send.inlet.index;
    Object value = send.value0;
    long source = send.source0;
    Stripe stripe = send.node.table.stripeOf(send);
    stripe.lock();
    try {
      int position = stripe.find(send);
      if (position < 0) {
        send.value0 = null;
        send.set(input, value, source);
        send.missing = send.node.inlets.length - 1;
        stripe.addFresh(send);
        return null;
      }
      Instance task = stripe.claim(position, send);
      if (task.value(input) != null) {
        throw secondValue(send);
      }
      task.set(input, value, source);
      if (--task.missing > 0) {
        return null;
      }
      stripe.remove(position);
      return task;
    } finally {
      stripe.unlock();
    }
  }

  static Fault secondValue(Instance send) {
    String what = send.slot == Slot.SIGNAL ? "signal" : "value";
    String where = send.slot >= 0 ? "slot " + send.slot + " of '" : "'";
    return Fault.of(
        send, "got a second " + what + " for " + where + send.inlet.name + "' while still waiting");
  }
}
