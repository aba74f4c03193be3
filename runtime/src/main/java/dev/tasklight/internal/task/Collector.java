package dev.tasklight.internal.task;

import dev.tasklight.internal.model.KeyFunction;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.trace.InputKind;
import org.jspecify.annotations.Nullable;

/** Matching for tasks with an input that gathers, counts, folds or pulls, and for invocations. */
final class Collector {
  private final Instance send;
  private final Agent agent;
  private final Stripe stripe;

  // Read before the send may become the task, and be seen by other threads.
  private final Object value;
  private final long source;

  private Instance task;
  private boolean fresh;

  /** How many inputs the task lacked just after this send made or filled one; else -1. */
  private int lacking = -1;

  private Collector(Instance send, Agent agent) {
    this.send = send;
    this.agent = agent;
    stripe = send.node.table.stripeOf(send);
    value = send.carried();
    source = send.source0;
    task = send;
  }

  /** Delivers a send, and returns its task if that has all its inputs. */
  static @Nullable Instance collect(Instance send, Agent agent) {
    return new Collector(send, agent).collect();
  }

  private @Nullable Instance collect() {
    Folding folding = enter();
    // Outside the stripe's lock, since a fold may take long.
    if (folding != null && folding.accept(send, value, source, agent)) {
      finish(folding);
    }
    if (lacking == 0) {
      return task;
    }
    Instance complete = fresh ? Puller.fetchAll(task, false, source, agent) : null;
    if (lacking == task.node.lazyPulls) {
      complete = Puller.fetchAll(task, true, source, agent);
    }
    return complete;
  }

  /** Finds or makes the task, and fills the input; or returns the fold that is to do so. */
  private @Nullable Folding enter() {
    stripe.lock();
    try {
      int position = send.slot == Slot.INVOKE ? -1 : stripe.find(send);
      fresh = position < 0;
      if (fresh) {
        open();
      } else {
        task = stripe.claim(position, send);
      }
      Folding folding = send.inlet.folds ? folding() : null;
      if (folding == null && fill()) {
        lacking = --task.missing;
      }
      if (fresh && task.missing > 0) {
        stripe.add(task);
      } else if (!fresh && task.missing == 0) {
        stripe.remove(position);
      }
      return folding;
    } finally {
      stripe.unlock();
    }
  }

  /** Turns the send into a task with no input filled, but those that need nothing. */
  private void open() {
    task.value0 = null;
    for (Inlet inlet : task.node.inlets) {
      long count = countOf(inlet);
      if (inlet.kind == InputKind.GATHERS) {
        task.set(inlet.index, new Gathering((int) count), Source.NONE);
      } else if (inlet.folds && count == 0) {
        task.set(inlet.index, Folding.EMPTY, Source.NONE);
      } else if (inlet.folds) {
        task.set(inlet.index, new Folding(count, agent.recorder.newReduction()), Source.NONE);
      }
      if (count != 0) {
        task.missing++;
        checkInvocable(inlet);
      }
    }
    lacking = task.missing;
  }

  private long countOf(Inlet inlet) {
    KeyFunction countOf = inlet.spec().count;
    if (countOf == null) {
      return inlet.open ? Folding.UNKNOWN : 1;
    }
    long count = task.node.call("count", countOf, task);
    if (count < 0) {
      throw Fault.of(task, "has the negative count " + count + " for '" + inlet.name + "'");
    }
    return count;
  }

  private void checkInvocable(Inlet needed) {
    if (send.slot != Slot.INVOKE) {
      return;
    } else if (needed.kind != InputKind.PULLS) {
      throw Fault.of(
          task, "cannot be invoked, since it waits for '" + needed.name + "'; seed that");
    } else if (stripe.find(send) >= 0) {
      throw Fault.of(task, "was invoked a second time while still waiting for its pulls");
    }
  }

  private Folding folding() {
    if (task.value(send.inlet.index) instanceof Folding folding) {
      return folding;
    }
    throw Folding.surplus(send);
  }

  /** Returns whether the send has made its input whole. */
  private boolean fill() {
    int input = send.inlet.index;
    if (send.slot == Slot.INVOKE) {
      task.rest().cause = source;
      return false;
    } else if (task.value(input) instanceof Gathering gathering && send.slot >= 0) {
      return gathering.put(send, value, source);
    } else if (task.value(input) != null) {
      throw Matcher.secondValue(send);
    }
    task.set(input, value, source);
    return true;
  }

  private void finish(Folding folding) {
    stripe.lock();
    try {
      task.set(send.inlet.index, folding.result(), folding.id);
      lacking = --task.missing;
      int position = lacking == 0 ? stripe.find(task) : -1;
      if (position >= 0) { // A run that has ended has emptied its tables.
        stripe.remove(position);
      }
    } finally {
      stripe.unlock();
    }
  }
}
