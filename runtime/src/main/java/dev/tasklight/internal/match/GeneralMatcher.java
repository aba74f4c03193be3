package dev.tasklight.internal.match;

import dev.tasklight.internal.model.KeyFunction;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Fault;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.Slot;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.trace.InputKind;
import dev.tasklight.trace.Step;
import org.jspecify.annotations.Nullable;

/**
 * Matches one send to a task with an input that gathers, counts, folds or pulls, or invokes a task.
 * {@link Matcher} handles the simpler templates itself.
 */
final class GeneralMatcher {
  private final Activation send;
  private final ThreadContext context;
  private final MatchTable table;
  private final Matcher.Fetcher fetcher;
  private final Stripe stripe;

  // Copied from the send, since it may become the task, whose fields other threads then change.
  private final Object value;
  private final long source;

  private Activation task;
  private boolean fresh;

  /** How many inputs the task lacked just after this send made or filled one; else -1. */
  private int lacking = -1;

  GeneralMatcher(
      Activation send, MatchTable table, Matcher.Fetcher fetcher, ThreadContext context) {
    this.send = send;
    this.context = context;
    this.table = table;
    this.fetcher = fetcher;
    stripe = table.stripeOf(send);
    value = send.carried();
    source = send.source0;
    task = send;
  }

  /** Delivers the send, and returns its task if that has all its inputs. */
  @Nullable Activation match() {
    FoldState foldState = enter();
    // Outside the stripe's lock, since a fold may take long.
    if (foldState != null && foldState.accept(send, value, source, context)) {
      finish(foldState);
    }
    if (lacking == 0) {
      return task;
    }
    Activation complete = fresh ? fetchPulls(false) : null;
    if (lacking == task.template.lazyPulls) {
      complete = fetchPulls(true);
    }
    return complete;
  }

  /** Asks for the task's eager or lazy pulls, and returns the task if local ones complete it. */
  private @Nullable Activation fetchPulls(boolean lazy) {
    Activation complete = null;
    for (Inlet inlet : task.template.inlets) {
      if (inlet.kind == InputKind.PULLS && inlet.spec.lazy == lazy) {
        Activation local = fetcher.fetch(task, inlet, source, context);
        if (local != null) {
          complete = new GeneralMatcher(local, table, fetcher, context).match();
        }
      }
    }
    return complete;
  }

  /** Finds or makes the task, and fills the input; or returns the fold that is to do so. */
  private @Nullable FoldState enter() {
    stripe.lock();
    try {
      int position = send.slot == Slot.INVOKE ? -1 : stripe.find(send);
      fresh = position < 0;
      if (fresh) {
        open();
      } else {
        task = stripe.claim(position, send);
        task.addBytesOf(send);
      }
      FoldState foldState = send.inlet.folds ? foldState() : null;
      if (foldState == null && fill()) {
        lacking = --task.missing;
      }
      if (fresh && task.missing > 0) {
        stripe.add(task);
      } else if (!fresh && task.missing == 0) {
        stripe.remove(position);
      }
      return foldState;
    } finally {
      stripe.unlock();
    }
  }

  /** Turns the send into a task whose inputs are all empty. One with a count of 0 is complete. */
  private void open() {
    task.value0 = null;
    for (Inlet inlet : task.template.inlets) {
      long count = countOf(inlet);
      if (inlet.kind == InputKind.GATHERS) {
        task.set(inlet.index, new GatherState((int) count), Source.NONE);
      } else if (inlet.folds && count == 0) {
        task.set(inlet.index, FoldState.EMPTY, Source.NONE);
      } else if (inlet.folds) {
        task.set(inlet.index, new FoldState(count, context.recorder.newReduction()), Source.NONE);
      }
      if (count != 0) {
        task.missing++;
        checkInvocable(inlet);
      }
    }
    lacking = task.missing;
  }

  private long countOf(Inlet inlet) {
    KeyFunction countOf = inlet.spec.count;
    if (countOf == null) {
      return inlet.open ? FoldState.UNKNOWN : 1;
    }
    long count = task.template.call(Step.COUNT, countOf, task);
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

  private FoldState foldState() {
    if (task.value(send.inlet.index) instanceof FoldState foldState) {
      return foldState;
    }
    throw FoldState.surplus(send);
  }

  /** Returns whether the send has made its input whole. */
  private boolean fill() {
    int input = send.inlet.index;
    if (send.slot == Slot.INVOKE) {
      task.extras().cause = source;
      return false;
    } else if (task.value(input) instanceof GatherState slots && send.slot >= 0) {
      return slots.put(send, value, source);
    } else if (task.value(input) != null) {
      throw Matcher.secondValue(send);
    }
    task.set(input, value, source);
    return true;
  }

  private void finish(FoldState foldState) {
    stripe.lock();
    try {
      task.set(send.inlet.index, foldState.result(), foldState.id);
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
