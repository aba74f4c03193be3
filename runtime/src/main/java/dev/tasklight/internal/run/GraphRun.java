package dev.tasklight.internal.run;

import dev.tasklight.Codec;
import dev.tasklight.GraphStuckException;
import dev.tasklight.comm.internal.collective.Call;
import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Handler;
import dev.tasklight.internal.diagnose.MissingInputs;
import dev.tasklight.internal.diagnose.StuckReport;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.key.KeyedMap;
import dev.tasklight.internal.model.Destination;
import dev.tasklight.internal.model.GateSpec;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.route.TaskWorker;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.task.Fault;
import dev.tasklight.internal.task.RunStatus;
import dev.tasklight.internal.task.Slot;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.trace.NoteKind;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What the program does with a running graph: seeds it, fences it, takes results and closes it. */
public final class GraphRun {
  /** What a fence does about tasks that are left waiting. */
  public enum Ending {
    FENCE,
    QUIESCE,
    CANCEL
  }

  private enum Phase {
    /** Just started. Other ranks' work runs. */
    FRESH,
    /** This rank has added work that no fence has covered. */
    SEEDED,
    FENCING,
    /**
     * Work from ranks that have begun the next epoch is held back, so no body runs on this rank.
     */
    FENCED,
    CLOSED
  }

  final GraphState graph;
  public final RunStatus status;
  private final Runs runs;
  private final RunningBodies bodies;
  private final Services services;
  private final ThreadContexts contexts;
  private final SeenFailures seen;
  private volatile Phase phase = Phase.FRESH;
  private long epoch;

  GraphRun(Runs runs, GraphState graph) {
    this.runs = runs;
    this.graph = graph;
    status = graph.status;
    bodies = new RunningBodies(status, runs);
    services = runs.services;
    contexts = runs.contexts;
    seen = runs.seen;
  }

  /** Lets other ranks' work in. */
  public void open() {
    services.messenger().openEpoch(contexts.any(), status.channel, 0);
  }

  /** Gives this run's messages to a flow, which has no templates to receive them. */
  public void handleWith(Handler handler) {
    graph.inbound.set(handler);
  }

  /** Throws if the caller is a body or another callback, which may not make this call. */
  public void outside(String call) {
    contexts.outside(call);
  }

  /** Lets a flow add work from the program's thread, under the same rules as a seed. */
  public void addWork(String call, Consumer<ThreadContext> action) {
    ThreadContext context = enter(call);
    try {
      action.accept(context);
    } catch (RuntimeException e) {
      throw bodies.stopBefore(context, e);
    } finally {
      status.work.close(context);
    }
  }

  public void seed(Destination target, Object key, int slot, Object value) {
    ThreadContext context = enter(slot == Slot.INVOKE ? "invoke" : "seed");
    try {
      for (InputSpec input : target.reach()) {
        graph.seeder.seed(context, input, key, slot, value);
      }
    } catch (RuntimeException e) {
      throw bodies.stopBefore(context, e);
    } finally {
      status.work.close(context);
    }
  }

  public void release(GateSpec gate, long step) {
    ThreadContext context = contexts.any();
    if (context instanceof TaskWorker worker && worker.isIn(status.work) && !worker.isHandling()) {
      release(gate, step, worker, worker.taskId);
      return;
    } else if (releaseForOpenTask(gate, step)) {
      return;
    }
    enter("release");
    try {
      release(gate, step, context, Source.NONE);
    } catch (RuntimeException e) {
      throw bodies.stopBefore(context, e);
    } finally {
      status.work.close(context);
    }
  }

  /**
   * Lets an asynchronous task's callback release a gate, even during a fence. That fence cannot end
   * meanwhile, since the unit of work is opened before a task is seen to be open.
   */
  private boolean releaseForOpenTask(GateSpec gate, long step) {
    if (!graph.asyncRunner.hasOpenTasks()) {
      return false;
    }
    ThreadContext context = contexts.own();
    status.work.open(context);
    try {
      boolean anyOpen = graph.asyncRunner.hasOpenTasks() && !status.hasEnded();
      if (anyOpen) {
        release(gate, step, context, Source.NONE);
      }
      return anyOpen;
    } finally {
      status.work.close(context);
    }
  }

  private void release(GateSpec gate, long step, ThreadContext context, long cause) {
    try {
      graph.admission.release(gate, step, context, cause);
    } catch (RuntimeException | Error e) {
      status.relieveHeapAfter(e);
      status.fail(context, "releasing gate '" + gate.name + "'", e);
      status.checkRunning();
    }
  }

  public void fence(Ending ending) {
    String name = ending.name().toLowerCase(Locale.ROOT);
    ThreadContext context = contexts.outside(name);
    try {
      fence(context, ending, name);
    } catch (RuntimeException e) {
      throw bodies.stopBefore(context, e);
    } catch (Error e) {
      if (Failures.isOutOfMemory(e)) {
        failForFullHeap(context, name, e);
      }
      bodies.stop(context, e);
      throw e;
    }
  }

  /** Throws what a fence does whichever thread meets the error: the failure, with the backlog. */
  private void failForFullHeap(ThreadContext context, String call, Error error) {
    try {
      status.fail(context, call, error);
      status.checkRunning();
    } catch (RuntimeException failure) {
      throw bodies.stopBefore(context, failure);
    } catch (OutOfMemoryError stillFull) {
      status.end(); // The caller stops the bodies, and throws the first error.
    }
  }

  private void fence(ThreadContext context, Ending ending, String name) {
    long fenced = advance(context, Phase.FENCING, name);
    Runnable onInterrupt =
        () ->
            status.fail(
                context,
                name + " of graph '" + status.graphName + "'",
                new InterruptedException("its thread was interrupted"));
    Call call = callOf(name);
    context.recorder.fenceBegin(graph.topology.traceId, fenced);
    context.whenInterrupted(onInterrupt);
    try {
      if (Thread.currentThread().isInterrupted()) {
        onInterrupt.run();
      }
      Termination termination = new Termination(services, graph, context, call);
      long waiting = services.collectives().stragglers().within(call, termination::await);
      try {
        graph.matcher.publishResults();
      } catch (Fault changedValue) {
        throw status.failAtSink(context, changedValue);
      }
      if (waiting > 0) {
        settleWaiting(context, ending, waiting);
      }
    } catch (RuntimeException e) {
      status.end();
      throw e;
    } catch (Error e) {
      status.fail(context, name, e);
      seen.add(status.channel.id());
      throw e;
    } finally {
      context.whenInterrupted(null);
      context.recorder.fenceEnd(graph.topology.traceId, fenced);
      leaveFence();
    }
  }

  public Map<Object, Object> take(TemplateSpec sink) {
    ThreadContext context = contexts.any();
    try {
      return graph.matcher.takeResults(graph.topology.stateOf(sink));
    } catch (Fault changedValue) {
      throw bodies.stopBefore(context, status.failAtSink(context, changedValue));
    }
  }

  public Map<Object, Object> gather(TemplateSpec sink, int root) {
    return gather(
        "sink " + sink.name, sink.keyType, sink.inputs.get(0).codec, () -> take(sink), root);
  }

  /** Brings every rank's own values to the root. */
  public Map<Object, Object> gather(
      String what,
      KeyType keyType,
      Codec<Object> codec,
      Supplier<Map<Object, Object>> own,
      int root) {
    ThreadContext context = contexts.outside("gather");
    Objects.checkIndex(root, services.ranks());
    try {
      status.checkRunning();
      String name = "gather of " + what + " to rank " + root;
      Call call = callOf(name);
      context.recorder.collective.begin();
      Map<Object, Object> all = new KeyedMap<>(keyType);
      services
          .collectives()
          .gather(context, call, own.get(), new SinkFormat(keyType, codec), root)
          .forEach(all::putAll);
      context.recorder.collective.end(name);
      return all;
    } catch (RuntimeException e) {
      throw bodies.stopBefore(context, e);
    }
  }

  public long tasksRun() {
    return status.work.ran();
  }

  public boolean isClosed() {
    return phase == Phase.CLOSED;
  }

  public void close() {
    if (isClosed()) {
      return;
    }
    // If the heap is full, further tasks would use up the room that closing needs.
    status.hold();
    try {
      FullHeap.makeRoom();
      closeHeld();
    } finally {
      status.release();
    }
  }

  private void closeHeld() {
    // A callback may hold a lock that closing needs.
    ThreadContext context = contexts.outside("Run.close");
    Phase last;
    synchronized (this) {
      last = phase;
      phase = Phase.CLOSED;
    }
    if (last == Phase.CLOSED) {
      return;
    }
    int channel = status.channel.id();
    boolean unfenced = last == Phase.SEEDED || last == Phase.FENCING;
    if (!status.hasEnded() && (unfenced || graph.matcher.waiting() > 0)) {
      runs.fullHeap.warnOfBacklog();
    }
    if (unfenced && !status.hasEnded()) {
      services.failures().raise(context, channel, describeDrop("closed"), null);
    }
    status.end();
    // The job's failure is for World.close to throw, unless it has cost this run work.
    Failure failure = services.failures().find(channel);
    boolean lost =
        failure != null && (unfenced || failure.channel() == channel) && !seen.covers(channel);
    try {
      if (failure != null && lost) {
        throw bodies.stopBefore(context, seen.exceptionOf(failure));
      }
      bodies.stop(context, null);
    } finally {
      graph.close(context);
      runs.unlist(this);
      if (last != Phase.FENCING) {
        runs.forget(this);
      }
    }
  }

  boolean hasUnfencedWork() {
    return (phase == Phase.SEEDED || phase == Phase.FENCING) && !status.hasEnded();
  }

  /** For example, "rank 0 closed its run of graph 'g' with work that no fence has covered". */
  String describeDrop(String how) {
    return ("rank " + services.rank() + " " + how + " its run of graph '" + status.graphName + "'")
        + " with work that no fence has covered; that work is dropped";
  }

  /** Opens a unit of work for the calling thread, which a fence then waits for. */
  private ThreadContext enter(String call) {
    ThreadContext context = contexts.outside(call);
    // This counts its work and then reads the phase. A fence sets the phase and then reads the
    // count. So at least one of the two sees the other.
    status.work.open(context);
    if (phase != Phase.SEEDED || status.hasEnded()) {
      try {
        advance(context, Phase.SEEDED, call);
      } catch (RuntimeException e) {
        status.work.close(context);
        throw bodies.stopBefore(context, e);
      } catch (Error e) {
        status.work.close(context);
        throw e;
      }
    }
    return context;
  }

  /** Moves to a phase in which tasks run, and returns the epoch that is then open. */
  private synchronized long advance(ThreadContext context, Phase next, String call) {
    status.checkRunning();
    if (phase == Phase.FENCING || phase == Phase.CLOSED) {
      String state = phase == Phase.CLOSED ? "closed" : "in a fence on another thread";
      throw new IllegalStateException(
          call + " cannot be called while graph '" + status.graphName + "' is " + state);
    }
    if (phase == Phase.FENCED) {
      services.messenger().openEpoch(context, status.channel, ++epoch);
    }
    phase = next;
    return epoch;
  }

  private synchronized void leaveFence() {
    if (phase == Phase.FENCING) {
      phase = Phase.FENCED;
    } else {
      runs.forget(this); // Another thread closed the run, and left its failure for this fence.
    }
  }

  private void settleWaiting(ThreadContext context, Ending ending, long waiting) {
    if (ending == Ending.CANCEL) {
      note(
          NoteKind.CANCEL,
          "graph '" + status.graphName + "' dropped " + waiting + " waiting tasks");
      graph.matcher.dropWaiting();
    } else if (ending == Ending.FENCE) {
      MissingInputs own =
          MissingInputs.of(
              graph.topology.spec, status.rank, graph.matcher, graph.admission.gates());
      MissingInputs all =
          services
              .collectives()
              .allReduce(context, callOf("fence"), own, own.format(), MissingInputs::merge);
      String report = StuckReport.of(all, waiting);
      note(NoteKind.STUCK, report);
      if (all.isCutShort() && !own.listing().isEmpty()) {
        services.recorder().note(NoteKind.STUCK, String.join("\n", own.listing()));
      }
      throw new GraphStuckException(report, waiting);
    }
  }

  /** Puts a note in the trace. Every rank calls this with the same text, so only rank 0 writes. */
  private void note(NoteKind kind, String text) {
    if (services.rank() == 0) {
      services.recorder().note(kind, text);
    }
  }

  private Call callOf(String what) {
    return Call.onRun(status.channel.id(), what + " of graph '" + status.graphName + "'");
  }
}
