package dev.tasklight.internal.run;

import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.internal.model.GraphCheck;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.schedule.Agent;
import dev.tasklight.internal.schedule.Tally;
import dev.tasklight.internal.task.HeapReserve;
import dev.tasklight.internal.task.LiveGraph;
import dev.tasklight.internal.task.Services;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** The graphs that are running on this rank. It starts them, and ends those that fail anywhere. */
public final class Runs {
  private static final Duration PATIENCE_WITH_DROPPED_WORK = Duration.ofSeconds(2);

  final Services services;
  final Agents agents;
  private final Map<String, GraphRun> byName = new ConcurrentHashMap<>();
  private final Queue<Tally> ofSacrificedRuns = new ConcurrentLinkedQueue<>();
  private final AtomicInteger nextChannel = new AtomicInteger();
  final SeenFailures seen;
  final Duration bodyPatience;
  private volatile boolean closed;
  private volatile boolean cutOff;

  /**
   * Makes an empty set of runs.
   *
   * @param bodyPatience how long an ended run waits for its interrupted bodies
   */
  public Runs(Services services, Agents agents, SeenFailures seen, Duration bodyPatience) {
    this.services = services;
    this.agents = agents;
    this.seen = seen;
    this.bodyPatience = bodyPatience;
  }

  /** Agrees on the graph with all ranks, and returns its run, which is yet to be opened. */
  public GraphRun prepare(GraphSpec spec) {
    checkOpen();
    Agent agent = agents.outside("start");
    services.recorder().claim().make();
    awaitDroppedWork();
    List<String> problems = new ArrayList<>(GraphCheck.problems(spec));
    if (byName.containsKey(spec.name)) {
      problems.add("a graph of that name is already running");
    }
    int channel = Agreement.reach(services, agent, spec, problems, nextChannel::getAndIncrement);
    seen.outlive();
    spec.freeze();
    HeapReserve.replenish();
    GraphRun run = new GraphRun(this, new LiveGraph(spec, services, channel));
    byName.put(spec.name, run);
    endIfFailed(run); // The news may have come before there was a run to tell.
    return run;
  }

  /** Ends the runs that a failure concerns. */
  public void endFailed() {
    byName.values().forEach(this::endIfFailed);
  }

  /** Frees memory when the heap is full, at the cost of every run. */
  public void relieveHeap(Throwable outOfMemory) {
    HeapReserve.release();
    for (GraphRun run : byName.values()) {
      run.graph.sacrifice(outOfMemory);
    }
  }

  /** Closes all runs, for good. It throws the first's error, with the others' as suppressed. */
  public void close() {
    closed = true;
    RuntimeException first = null;
    for (GraphRun run : List.copyOf(byName.values())) {
      try {
        run.close();
      } catch (RuntimeException e) {
        if (first == null) {
          first = e;
        } else {
          first.addSuppressed(e);
        }
      }
    }
    if (first != null) {
      throw first;
    }
  }

  /** Notes that the process is exiting. Its tasks are cut off with it, and have not failed. */
  public void cutOff() {
    cutOff = true;
  }

  public boolean areCutOff() {
    return cutOff;
  }

  /** Describes what an exit would lose now: failures that the program has not seen, and work. */
  public List<String> losses() {
    List<String> losses = new ArrayList<>();
    for (GraphRun run : byName.values()) {
      int channel = run.graph.channel.id();
      Failure failure = services.failures().find(channel);
      if (failure == null && run.hasUnfencedWork()) {
        losses.add(run.describeDrop("exited during"));
      } else if (failure != null && failure.channel() == channel && !seen.covers(channel)) {
        losses.add(failure.fullText());
      }
    }
    Failure ofJob = services.failures().find(Failure.JOB);
    if (ofJob != null && !seen.covers(Failure.JOB)) {
      losses.add(ofJob.fullText());
    }
    return losses;
  }

  /** About how many tasks lack an input or stand at a gate. */
  public long waitingTasks() {
    return byName.values().stream().mapToLong(run -> run.graph.waiting()).sum();
  }

  public void checkOpen() {
    if (closed) {
      throw new IllegalStateException("this World has been closed");
    }
  }

  /** Drops what is known of a closed run's failure. */
  void forget(GraphRun run) {
    services.failures().forget(run.graph.channel.id());
    seen.forget(run.graph.channel.id());
  }

  /** Frees a closed run's name. */
  void unlist(GraphRun run) {
    byName.remove(run.graph.spec.name, run);
    if (run.graph.isSacrificed()) {
      ofSacrificedRuns.add(run.graph.tally);
    }
  }

  /** After a full heap, ready tasks keep their memory until the workers have dropped them. */
  private void awaitDroppedWork() {
    long deadlineNs = System.nanoTime() + PATIENCE_WITH_DROPPED_WORK.toNanos();
    for (Tally tally = ofSacrificedRuns.poll(); tally != null; tally = ofSacrificedRuns.poll()) {
      while (tally.pending() > 0 && System.nanoTime() - deadlineNs < 0) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
      }
    }
  }

  private void endIfFailed(GraphRun run) {
    if (services.failures().find(run.graph.channel.id()) != null) {
      run.graph.end();
    }
  }
}
