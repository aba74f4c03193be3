package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.model.Balance;
import dev.tasklight.analysis.internal.model.Balance.RankLoad;
import dev.tasklight.analysis.internal.model.Balance.WorkerLoad;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.analysis.internal.model.WorkerTime;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.TaskBatch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The pass that runs every worker's {@link WorkerClock}. Ask for results after the read. */
public final class WorkerClocks implements TaskBatch.Visitor {
  private final Selection selection;
  private final @Nullable WorkerClock[] byThread;
  private final List<List<WorkerClock>> byRank = new ArrayList<>();
  private final Occupancy idle;
  private final Occupancy waiting;
  private final boolean filtered;
  private boolean anyTask;
  private long firstBeginNs;
  private long lastEndNs;

  public WorkerClocks(Selection selection, Scratch scratch) {
    this.selection = selection;
    Trace trace = selection.trace();
    byThread = new WorkerClock[trace.threads().size()];
    trace.ranks().forEach(rank -> byRank.add(new ArrayList<>()));
    for (TracedThread thread : selection.threads()) {
      if (thread.role() == ThreadRole.WORKER) {
        WorkerClock clock = new WorkerClock(thread, trace.ranks().get(thread.rank()));
        byThread[thread.index()] = clock;
        byRank.get(thread.rank()).add(clock);
      }
    }
    idle = new Occupancy(scratch, byRank.size());
    waiting = new Occupancy(scratch, byRank.size());
    filtered = trace.templates().stream().anyMatch(TracedTemplate::excluded);
  }

  @Override
  public void tasks(TaskBatch batch) {
    startAtFirstTask(batch.beginsNs[0]);
    for (int at = 0; at < batch.size(); at++) {
      lastEndNs = Math.max(lastEndNs, batch.endsNs[at]);
      WorkerClock clock = byThread[batch.threads[at]];
      if (clock != null) {
        clock.wholeTask(batch.beginsNs[at], batch.endsNs[at]);
      }
    }
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    startAtFirstTask(timeNs);
    change(byThread[thread.index()], timeNs, clock -> clock.task(1));
  }

  private void startAtFirstTask(long beginNs) {
    if (!anyTask) {
      anyTask = true;
      firstBeginNs = beginNs;
      lastEndNs = beginNs;
      byRank.forEach(clocks -> clocks.forEach(clock -> clock.restart(beginNs)));
    }
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    lastEndNs = Math.max(lastEndNs, timeNs);
    change(byThread[thread.index()], timeNs, clock -> clock.task(-1));
  }

  @Override
  public void awaited(
      TracedThread thread, long timeNs, long id, long previous, long endNs, boolean failed) {
    if (anyTask) {
      lastEndNs = Math.max(lastEndNs, timeNs);
    }
  }

  @Override
  public void activityBegin(TracedThread thread, long timeNs, Activity activity) {
    change(byThread[thread.index()], timeNs, clock -> clock.activity(activity, 1));
  }

  @Override
  public void activityEnd(TracedThread thread, long timeNs, Activity activity, Ending ending) {
    change(byThread[thread.index()], timeNs, clock -> clock.activity(activity, -1));
  }

  @Override
  public void pauseBegin(TracedThread thread, long timeNs) {
    byRank
        .get(thread.rank())
        .forEach(each -> change(each, timeNs, clock -> clock.pause(true, timeNs)));
  }

  @Override
  public void pauseEnd(TracedThread thread, long timeNs) {
    byRank
        .get(thread.rank())
        .forEach(each -> change(each, timeNs, clock -> clock.pause(false, timeNs)));
  }

  @Override
  public void threadResumed(TracedThread thread, long timeNs) {
    change(byThread[thread.index()], timeNs, WorkerClock::resumed);
  }

  private void change(@Nullable WorkerClock clock, long timeNs, Consumer<WorkerClock> change) {
    if (clock == null) {
      return;
    }
    clock.advance(timeNs, lastEndNs);
    boolean wasIdle = clock.state() == WorkerClock.IDLE;
    boolean wasWaiting = wasIdle || clock.state() == WorkerClock.COMM;
    change.accept(clock);
    boolean isIdle = clock.state() == WorkerClock.IDLE;
    if (isIdle != wasIdle) {
      idle.change(clock.thread().rank(), timeNs, isIdle ? 1 : -1);
    }
    if ((isIdle || clock.state() == WorkerClock.COMM) != wasWaiting) {
      waiting.change(clock.thread().rank(), timeNs, wasWaiting ? -1 : 1);
    }
  }

  /** How the tasks and the time were spread over the ranks and their workers. */
  public Balance balance(ExecutedGraph graph) {
    long[] tasksOfRank = new long[byRank.size()];
    for (TracedThread thread : graph.trace().threads()) {
      tasksOfRank[thread.rank()] += graph.taskCount(thread);
    }
    List<RankLoad> ranks = new ArrayList<>();
    List<WorkerLoad> workers = new ArrayList<>();
    for (TracedRank rank : selection.ranks()) {
      String host = rank.setup().getOrDefault("host", "");
      ranks.add(
          new RankLoad(rank.rank(), host, rank.workers(), tasksOfRank[rank.rank()], of(rank)));
      for (WorkerClock clock : byRank.get(rank.rank())) {
        TracedThread thread = clock.thread();
        workers.add(
            new WorkerLoad(rank.rank(), thread.name(), graph.taskCount(thread), resultOf(clock)));
      }
    }
    workers.sort(
        Comparator.comparingInt(WorkerLoad::rank)
            .thenComparing(WorkerLoad::name, Wording.NUMBERED_NAMES));
    DoubleSummaryStatistics loads =
        ranks.stream().mapToDouble(RankLoad::taskNsPerWorker).summaryStatistics();
    return new Balance(
        loads.getMax() > 0 ? loads.getAverage() / loads.getMax() : 1, ranks, workers);
  }

  /** The time of a rank's workers, including those that left no events. */
  private WorkerTime of(TracedRank rank) {
    List<WorkerClock> clocks = byRank.get(rank.rank());
    long unseenNs = Math.max(0, rank.workers() - clocks.size()) * (lastEndNs - firstBeginNs);
    WorkerTime unseen = new WorkerTime(unseenNs, 0, 0, 0, 0, unseenNs);
    return clocks.stream().map(this::resultOf).reduce(unseen, WorkerTime::plus);
  }

  public WorkerTime total() {
    return selection.ranks().stream().map(this::of).reduce(WorkerTime.ZERO, WorkerTime::plus);
  }

  private WorkerTime resultOf(WorkerClock clock) {
    clock.advance(lastEndNs, lastEndNs);
    return anyTask ? clock.result(filtered) : WorkerTime.ZERO;
  }

  /** How many workers of each rank were idle. */
  public Occupancy idle() {
    return idle;
  }

  /** How many workers of each rank were idle or communicating. */
  public Occupancy waiting() {
    return waiting;
  }
}
