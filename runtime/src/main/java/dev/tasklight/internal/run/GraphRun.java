package dev.tasklight.internal.run;

import dev.tasklight.GraphStuckException;
import dev.tasklight.TaskFailedException;
import dev.tasklight.comm.internal.collective.Call;
import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.internal.key.KeyedMap;
import dev.tasklight.internal.model.Destination;
import dev.tasklight.internal.model.GateSpec;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.Worker;
import dev.tasklight.internal.task.Lacks;
import dev.tasklight.internal.task.LiveGraph;
import dev.tasklight.internal.task.Seeder;
import dev.tasklight.internal.task.Services;
import dev.tasklight.internal.task.StuckReport;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.trace.NoteKind;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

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
    /** Other ranks' work for the next epoch is parked, so the program has its data to itself. */
    FENCED,
    CLOSED
  }

  final LiveGraph graph;
  private final Runs runs;
  private final Services services;
  private final Seeder seeder;
  private final RunningBodies bodies;
  private volatile Phase phase = Phase.FRESH;
  private long epoch;

  GraphRun(Runs runs, LiveGraph graph) {
    this.runs = runs;
    this.graph = graph;
    services = runs.services;
    seeder = new Seeder(graph);
    bodies = new RunningBodies(runs, graph);
  }

  /** Lets other ranks' work in. */
  public void open() {
    services.messenger().openEpoch(runs.agents.any(), graph.channel, 0);
  }

  public void seed(Destination target, Object key, int slot, Object value) {
    Agent agent = enter("seed");
    try {
      for (InputSpec input : target.reach()) {
        seeder.seed(agent, input, key, slot, value);
      }
    } catch (RuntimeException e) {
      throw bodies.stopBefore(agent, e);
    } finally {
      graph.tally.close(agent);
    }
  }

  public void invoke(TemplateSpec template, Object key) {
    Agent agent = enter("invoke");
    try {
      seeder.invoke(agent, template, key);
    } catch (RuntimeException e) {
      throw bodies.stopBefore(agent, e);
    } finally {
      graph.tally.close(agent);
    }
  }

  public void release(GateSpec gate, long step) {
    Agent agent = runs.agents.any();
    if (agent instanceof Worker worker && worker.isIn(graph) && !worker.isHandling()) {
      graph.release(gate, step, worker, worker.taskId());
      return;
    }
    enter("release");
    try {
      graph.release(gate, step, agent, Source.NONE);
    } catch (RuntimeException e) {
      throw bodies.stopBefore(agent, e);
    } finally {
      graph.tally.close(agent);
    }
  }

  public void fence(Ending ending) {
    String name = ending.name().toLowerCase(Locale.ROOT);
    Agent agent = runs.agents.outside(name);
    try {
      fence(agent, ending, name);
    } catch (RuntimeException e) {
      throw bodies.stopBefore(agent, e);
    } catch (Error e) {
      bodies.stop(agent, e);
      throw e;
    }
  }

  private void fence(Agent agent, Ending ending, String name) {
    long fenced = advance(agent, Phase.FENCING, name);
    Runnable onInterrupt =
        () ->
            graph.fail(
                agent,
                name + " of graph '" + graph.spec.name + "'",
                new InterruptedException("its thread was interrupted"));
    Call call = callOf(name);
    agent.recorder.fenceBegin(graph.traceId, fenced);
    agent.whenInterrupted(onInterrupt);
    try {
      if (Thread.currentThread().isInterrupted()) {
        onInterrupt.run();
      }
      long waiting =
          services
              .collectives()
              .stragglers()
              .within(call, () -> new Termination(services, graph, agent, call).await());
      graph.publishResults(agent);
      if (waiting > 0) {
        settleWaiting(agent, ending, waiting);
      }
    } catch (RuntimeException e) {
      graph.end();
      throw e;
    } catch (Error e) {
      graph.fail(agent, name, e);
      runs.seen.add(graph.channel.id());
      throw e;
    } finally {
      agent.whenInterrupted(null);
      agent.recorder.fenceEnd(graph.traceId, fenced);
      leaveFence();
    }
  }

  public Map<Object, Object> take(TemplateSpec sink) {
    Agent agent = runs.agents.any();
    try {
      return graph.takeResults(agent, sink);
    } catch (TaskFailedException e) {
      throw bodies.stopBefore(agent, e);
    }
  }

  public Map<Object, Object> gather(TemplateSpec sink, int root) {
    Agent agent = runs.agents.outside("gather");
    Objects.checkIndex(root, services.ranks());
    try {
      graph.checkRunning();
      return gather(agent, sink, root);
    } catch (RuntimeException e) {
      throw bodies.stopBefore(agent, e);
    }
  }

  private Map<Object, Object> gather(Agent agent, TemplateSpec sink, int root) {
    Call call = callOf("gather of sink " + sink.name + " to rank " + root);
    Map<Object, Object> all = new KeyedMap<>(sink.keyType);
    services
        .collectives()
        .stragglers()
        .within(
            call,
            () ->
                services.collectives().gather(agent, call, take(sink), new SinkFormat(sink), root))
        .forEach(all::putAll);
    return all;
  }

  public long tasksRun() {
    return graph.tally.ran();
  }

  public boolean isClosed() {
    return phase == Phase.CLOSED;
  }

  public void close() {
    if (isClosed()) {
      return;
    }
    // A callback may hold a lock that closing needs.
    Agent agent = runs.agents.outside("Run.close");
    Phase last = swapPhase(Phase.CLOSED);
    if (last == Phase.CLOSED) {
      return;
    }
    int channel = graph.channel.id();
    boolean unfenced = last == Phase.SEEDED || last == Phase.FENCING;
    if (unfenced && !graph.hasEnded()) {
      services.failures().raise(agent, channel, describeDrop("closed"), null);
    }
    graph.end();
    // The job's failure is for World.close to throw, unless it has cost this run work.
    Failure failure = services.failures().find(channel);
    boolean lost =
        failure != null && (unfenced || failure.channel() == channel) && !runs.seen.covers(channel);
    try {
      if (failure != null && lost) {
        throw bodies.stopBefore(agent, runs.seen.exceptionOf(failure));
      }
      bodies.stop(agent, null);
    } finally {
      graph.close(agent);
      runs.unlist(this);
      if (last != Phase.FENCING) {
        runs.forget(this);
      }
    }
  }

  boolean hasUnfencedWork() {
    return (phase == Phase.SEEDED || phase == Phase.FENCING) && !graph.hasEnded();
  }

  /** For example, "rank 0 closed its run of graph 'g' with work that no fence has covered". */
  String describeDrop(String how) {
    return ("rank " + services.rank() + " " + how + " its run of graph '" + graph.spec.name + "'")
        + " with work that no fence has covered; that work is dropped";
  }

  /** Opens a unit of work for the calling thread, which a fence then waits for. */
  private Agent enter(String call) {
    Agent agent = runs.agents.outside(call);
    // Counted before the phase is read, and a fence does the reverse: one sees the other.
    graph.tally.open(agent);
    if (phase != Phase.SEEDED || graph.hasEnded()) {
      try {
        advance(agent, Phase.SEEDED, call);
      } catch (RuntimeException e) {
        graph.tally.close(agent);
        throw bodies.stopBefore(agent, e);
      } catch (Error e) {
        graph.tally.close(agent);
        throw e;
      }
    }
    return agent;
  }

  /** Moves to a phase in which tasks run, and returns the epoch that is then open. */
  private synchronized long advance(Agent agent, Phase next, String call) {
    graph.checkRunning();
    if (phase == Phase.FENCING || phase == Phase.CLOSED) {
      String state = phase == Phase.CLOSED ? "closed" : "in a fence on another thread";
      throw new IllegalStateException(
          call + " cannot be called while graph '" + graph.spec.name + "' is " + state);
    }
    if (phase == Phase.FENCED) {
      services.messenger().openEpoch(agent, graph.channel, ++epoch);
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

  private synchronized Phase swapPhase(Phase next) {
    Phase last = phase;
    phase = next;
    return last;
  }

  private void settleWaiting(Agent agent, Ending ending, long waiting) {
    if (ending == Ending.CANCEL) {
      note(
          NoteKind.CANCEL, "graph '" + graph.spec.name + "' dropped " + waiting + " waiting tasks");
      graph.dropWaiting();
    } else if (ending == Ending.FENCE) {
      Lacks own = Lacks.of(graph);
      Lacks all =
          services.collectives().allReduce(agent, callOf("fence"), own, own.format(), Lacks::merge);
      String report = StuckReport.of(all, waiting);
      note(NoteKind.STUCK, report);
      throw new GraphStuckException(report, waiting);
    }
  }

  /** Records once what all ranks know. */
  private void note(NoteKind kind, String text) {
    if (services.rank() == 0) {
      services.recorder().note(kind, text);
    }
  }

  private Call callOf(String what) {
    return Call.onRun(graph.channel.id(), what + " of graph '" + graph.spec.name + "'");
  }
}
