package dev.tasklight.internal.run;

import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.message.FlowControl;
import dev.tasklight.internal.model.GraphCheck;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.route.OpenTask;
import dev.tasklight.internal.schedule.ThreadContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The graphs that are running on this rank. It starts them, and ends those that fail anywhere. */
public final class Runs {
  final Services services;
  final ThreadContexts contexts;
  private final Map<String, GraphRun> byName = new ConcurrentHashMap<>();
  private final AtomicInteger nextChannel = new AtomicInteger();
  final SeenFailures seen;
  final FullHeap fullHeap;
  final Duration bodyPatience;
  private volatile boolean closed;
  private volatile boolean cutOff;

  /**
   * Makes an empty set of runs.
   *
   * @param bodyPatience how long an ended run waits for its interrupted bodies
   */
  public Runs(
      Services services,
      ThreadContexts contexts,
      SeenFailures seen,
      FullHeap fullHeap,
      Duration bodyPatience) {
    this.services = services;
    this.contexts = contexts;
    this.seen = seen;
    this.fullHeap = fullHeap;
    this.bodyPatience = bodyPatience;
  }

  /** Agrees on the graph with all ranks, and returns its run, which is yet to be opened. */
  public GraphRun prepare(GraphSpec spec) {
    checkOpen();
    ThreadContext context = contexts.outside("start");
    services.recorder().claim().make();
    fullHeap.awaitDroppedWork();
    List<String> problems = new ArrayList<>(GraphCheck.problems(spec));
    if (byName.containsKey(spec.name)) {
      problems.add("a graph of that name is already running");
    }
    context.recorder.collective.begin();
    FlowControl flowControl = services.messenger().flowControl();
    Agreement agreed =
        Agreement.propose(
                spec, problems, services.rank(), services.ranks(), flowControl.budgetBytes())
            .reach(spec.name, services.collectives(), context, nextChannel::getAndIncrement);
    context.recorder.collective.end("start");
    seen.clearRecent();
    spec.freeze();
    FullHeap.takeReserve();
    long windowBytes = flowControl.windowBytes(agreed.leastBudget());
    GraphRun run =
        new GraphRun(
            this,
            new GraphState(spec, agreed.channel(), windowBytes, services, contexts, fullHeap));
    byName.put(spec.name, run);
    endFailed(); // The news may have come before there was a run to tell.
    return run;
  }

  /** Ends the runs that a failure concerns. */
  public void endFailed() {
    for (GraphRun run : byName.values()) {
      if (services.failures().find(run.status.channel.id()) != null) {
        run.status.end();
      }
    }
  }

  /** Closes all runs, for good. It throws the first error, with any others as suppressed. */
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
      int channel = run.status.channel.id();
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
    return byName.values().stream().mapToLong(run -> run.graph.matcher.waiting()).sum();
  }

  /** The asynchronous tasks that have been open for too long, each of them only once. */
  public List<OpenTask> takeOverdueTasks(Duration timeout) {
    return byName.values().stream()
        .filter(run -> !run.status.hasEnded())
        .flatMap(run -> run.graph.asyncRunner.takeOverdue(timeout).stream())
        .toList();
  }

  public void checkOpen() {
    if (closed) {
      throw new IllegalStateException("this World has been closed");
    }
  }

  /** Drops what is known of a closed run's failure. */
  void forget(GraphRun run) {
    services.failures().forget(run.status.channel.id());
    seen.forget(run.status.channel.id());
  }

  /** Frees a closed run's name. */
  void unlist(GraphRun run) {
    byName.remove(run.status.graphName, run);
  }
}
