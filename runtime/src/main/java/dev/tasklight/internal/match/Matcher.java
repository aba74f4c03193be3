package dev.tasklight.internal.match;

import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.schedule.WorkCounter;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.DetailTimer;
import dev.tasklight.internal.task.Fault;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.Slot;
import dev.tasklight.internal.task.TemplateState;
import dev.tasklight.internal.task.Topology;
import dev.tasklight.trace.Detail;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Brings the inputs of a graph's tasks together on this rank, and holds the incomplete tasks. */
public final class Matcher {
  /** Gets the value of a pulled input from the rank that owns it. */
  public interface Fetcher {
    /** Returns the send of the value if this rank owns it. Otherwise that will arrive later. */
    @Nullable Activation fetch(Activation task, Inlet inlet, long cause, ThreadContext context);
  }

  private final WorkCounter work;
  private final Admission admission;
  private final Fetcher fetcher;

  /** By template. */
  private final MatchTable[] tables;

  private final Map<TemplateState, StripedSink> sinks = new HashMap<>();

  public Matcher(
      Topology topology, WorkCounter work, Admission admission, Fetcher fetcher, int workers) {
    this.work = work;
    this.admission = admission;
    this.fetcher = fetcher;
    tables = new MatchTable[topology.templates.size()];
    for (TemplateState template : topology.templates) {
      tables[template.index] = new MatchTable(topology, template, workers);
      if (template.spec.sink) {
        sinks.put(template, new StripedSink(template.keyType, workers));
      }
    }
  }

  /** Delivers a send, and submits its task if that can now run. */
  public void deliver(Activation send, ThreadContext context) {
    Activation ready = arrive(send, context);
    if (ready != null) {
      work.submit(ready, context);
    }
  }

  /** Delivers a send, and returns its task if that can now run. The send must not be used again. */
  public @Nullable Activation arrive(Activation send, ThreadContext context) {
    long beginNs = DetailTimer.begin(context);
    TemplateState template = send.template;
    Inlet.Mode mode = send.inlet.mode;
    Activation complete = null;
    if (mode == Inlet.Mode.SOLE) {
      complete = send;
    } else if (mode == Inlet.Mode.PLAIN) {
      complete = matchPlain(send);
    } else if (mode == Inlet.Mode.GENERAL) {
      complete = new GeneralMatcher(send, tables[template.index], fetcher, context).match();
    } else {
      sink(template).add(send, context);
    }
    DetailTimer.end(context, Detail.SET_INPUT, template, beginNs, 1);
    if (complete == null || (template.needsNoAdmission && complete.bytes == 0)) {
      return complete;
    }
    return admission.admit(complete, context);
  }

  /** Counts the tasks that lack an input or stand at a gate. Exact only if the graph is quiet. */
  public long waiting() {
    return Arrays.stream(tables).mapToLong(MatchTable::size).sum()
        + admission.gates().stream().mapToLong(GateState::size).sum();
  }

  /** Visits the tasks that lack an input. */
  public void forEachIncomplete(Consumer<Activation> action) {
    for (MatchTable table : tables) {
      table.forEach(action);
    }
  }

  /** Drops all tasks that are waiting or held. It allocates nothing, so it works in a full heap. */
  public void dropWaiting() {
    for (MatchTable table : tables) {
      table.clear();
    }
    admission.clear();
  }

  /** Lets the program take what the sinks have received. A fence calls this when it succeeds. */
  public void publishResults() {
    sinks.values().forEach(StripedSink::publish);
  }

  public Map<Object, Object> takeResults(TemplateState template) {
    return sink(template).take();
  }

  private StripedSink sink(TemplateState template) {
    return Objects.requireNonNull(sinks.get(template));
  }

  /** Matches a task whose inputs are all single values, which is the usual and quickest case. */
  private @Nullable Activation matchPlain(Activation send) {
    int input = send.inlet.index;
    Object value = send.value0;
    long source = send.source0;
    Stripe stripe = tables[send.template.index].stripeOf(send);
    int hash = Stripe.hash(send);
    stripe.lock();
    try {
      int position = stripe.find(send, hash);
      if (position < 0) {
        if (input != 0) {
          send.value0 = null;
          send.set(input, value, source);
        }
        send.missing = send.template.inlets.length - 1;
        stripe.addFresh(send, hash);
        return null;
      }
      Activation task = stripe.claim(position, send);
      if (task.value(input) != null) {
        throw secondValue(send);
      }
      task.set(input, value, source);
      task.addBytesOf(send);
      if (--task.missing > 0) {
        return null;
      }
      stripe.remove(position);
      return task;
    } finally {
      stripe.unlock();
    }
  }

  static Fault secondValue(Activation send) {
    String what = send.slot == Slot.SIGNAL ? "signal" : "value";
    String where = send.slot >= 0 ? "slot " + send.slot + " of '" : "'";
    return Fault.of(
        send, "got a second " + what + " for " + where + send.inlet.name + "' while still waiting");
  }

  void addTo(Census census) {
    for (MatchTable table : tables) {
      table.addTo(census);
    }
    admission.addTo(census);
  }
}
