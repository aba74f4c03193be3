package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.metrics.ByPlace;
import dev.tasklight.analysis.internal.metrics.Place;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Losses} of a run by taking its obstacles away one after another: the network,
 * the runtime, and the borders between ranks. Each step is a replay, which runs only once a figure
 * needs it.
 */
public final class Obstacles {
  /** A rank's mean for a template says how fast the rank is only if it ran a fair number. */
  public static final int FEWEST_TASKS_TO_COMPARE = 4;

  private final ReplayPlan plan;
  private final ExecutedGraph graph;
  private final Scenario noNetwork;
  private final Scenario noRuntime;
  private final ByPlace<DoubleSummaryStatistics> durations;
  private final long wallNs;
  private final long workNs;
  private final long leastWithoutNetworkNs;
  private @Nullable Supplier<Long> replayWithoutNetwork;
  private @Nullable Supplier<Long> replayWithoutRuntime;

  /** For a run that takes {@code wallNs} in a scenario. */
  public Obstacles(ReplayPlan plan, Scenario base, long wallNs) {
    this.plan = plan;
    this.wallNs = wallNs;
    graph = plan.graph();
    noNetwork = base.with(copy -> copy.network = Network.INSTANT);
    noRuntime = noNetwork.with(copy -> copy.dispatchFree = true);
    Supplier<Long> leastNs = plan.start(() -> plan.leastWallNs(noNetwork));
    durations = new ByPlace<>(graph, place -> new DoubleSummaryStatistics());
    NodeBatch.forEachTask(
        graph,
        (batch, at) ->
            durations
                .ofTask(batch, at)
                .accept(base.taskTime.ns(batch.node(at), batch.durationNs(at))));
    DoubleSummaryStatistics all = new DoubleSummaryStatistics();
    durations.forEach((place, tasks) -> all.combine(tasks));
    workNs = Math.min(wallNs, Math.round(all.getSum()) / Math.max(1, graph.selection().workers()));
    leastWithoutNetworkNs = within(leastNs.get(), wallNs);
  }

  /** The task time of one worker, if all had the same. It needs no replay. */
  public long workNs() {
    return workNs;
  }

  /** A limit to {@link #transferNs} that needs no replay. */
  public long mostTransferNs() {
    return wallNs - leastWithoutNetworkNs;
  }

  /** What a network that takes no time saves. */
  public long transferNs() {
    return wallNs - withoutNetworkNs();
  }

  /** What that and a runtime that takes no time save together. */
  public long betweenTasksNs() {
    return wallNs - withoutRuntimeNs();
  }

  /** What is still lost then, to uneven ranks and to a lack of tasks that can run at once. */
  public long waitingNs() {
    return withoutRuntimeNs() - workNs;
  }

  /**
   * The part of {@link #waitingNs} that is saved if all ranks are equally fast and share all tasks.
   */
  public long imbalanceNs() {
    if (graph.selection().ranks().size() == 1) {
      return 0;
    }
    Scenario balanced = noRuntime.with(copy -> copy.pooled = true).scaled(eveningFactors()::ofTask);
    long balancedNs = plan.wallNs(balanced);
    return withoutRuntimeNs() - within(balancedNs, withoutRuntimeNs());
  }

  /** Starts the replay that {@link #waitingNs} needs, so that it runs beside another. */
  public void prepareWaiting() {
    replayWithoutRuntime();
  }

  /** The same for {@link #transferNs}. */
  public void prepareTransfer() {
    replayWithoutNetwork();
  }

  private Supplier<Long> replayWithoutRuntime() {
    if (replayWithoutRuntime == null) {
      replayWithoutRuntime = plan.startReplay(noRuntime);
    }
    return replayWithoutRuntime;
  }

  private Supplier<Long> replayWithoutNetwork() {
    if (replayWithoutNetwork == null) {
      replayWithoutNetwork = plan.startReplay(noNetwork);
    }
    return replayWithoutNetwork;
  }

  private long withoutNetworkNs() {
    return within(replayWithoutNetwork().get(), wallNs);
  }

  private long withoutRuntimeNs() {
    long replayedNs = replayWithoutRuntime().get();
    return within(
        replayedNs,
        replayedNs <= leastWithoutNetworkNs ? leastWithoutNetworkNs : withoutNetworkNs());
  }

  /** A greedy schedule can get longer when an obstacle goes, so each replay is kept in bounds. */
  private long within(long replayedNs, long mostNs) {
    return Math.max(workNs, Math.min(mostNs, replayedNs));
  }

  /** Factors that give a template the same mean on every rank, and keep its total. */
  private ByPlace<Double> eveningFactors() {
    DoubleSummaryStatistics[] ofTemplate =
        new DoubleSummaryStatistics[graph.trace().templates().size()];
    Arrays.setAll(ofTemplate, template -> new DoubleSummaryStatistics());
    durations.forEach(
        (place, tasks) -> {
          if (showsSpeed(place)) {
            ofTemplate[place.template()].combine(tasks);
          }
        });
    return new ByPlace<>(
        graph,
        place ->
            showsSpeed(place)
                ? ofTemplate[place.template()].getAverage() / durations.get(place).getAverage()
                : 1);
  }

  private boolean showsSpeed(Place place) {
    DoubleSummaryStatistics tasks = durations.get(place);
    return tasks.getCount() >= FEWEST_TASKS_TO_COMPARE && tasks.getSum() != 0;
  }
}
