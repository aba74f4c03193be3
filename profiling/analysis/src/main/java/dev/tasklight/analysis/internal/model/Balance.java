package dev.tasklight.analysis.internal.model;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.render.Text;
import dev.tasklight.analysis.internal.metrics.WorkerClocks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/**
 * How the work was spread.
 *
 * @param ratio the mean over the largest of the ranks' task time per worker: 1 is even
 */
public record Balance(double ratio, List<RankLoad> ranks, List<WorkerLoad> workers) {
  /** What one rank did. */
  public record RankLoad(int rank, String host, int workers, long tasks, WorkerTime time) {
    double taskNsPerWorker() {
      return (double) time.taskNs() / Math.max(1, workers);
    }
  }

  /** What one worker did. */
  public record WorkerLoad(int rank, String name, long tasks, WorkerTime time) {}

  public RankLoad busiest() {
    return Collections.max(ranks, Comparator.comparingDouble(RankLoad::taskNsPerWorker));
  }

  public RankLoad leastBusy() {
    return Collections.min(ranks, Comparator.comparingDouble(RankLoad::taskNsPerWorker));
  }

  public static Balance of(ExecutedGraph graph, WorkerClocks clocks) {
    long[] ofRank = new long[graph.selection().trace().ranks().size()];
    graph
        .selection()
        .trace()
        .threads()
        .forEach(thread -> ofRank[thread.rank()] += graph.taskCount(thread));
    List<WorkerLoad> workers = new ArrayList<>();
    clocks
        .byWorker()
        .forEach(
            (thread, time) ->
                workers.add(
                    new WorkerLoad(thread.rank(), thread.name(), graph.taskCount(thread), time)));
    workers.sort(
        Comparator.comparingInt(WorkerLoad::rank)
            .thenComparing(WorkerLoad::name, Text.NUMBERED_NAMES));
    List<RankLoad> ranks =
        graph.selection().ranks().stream()
            .map(
                r ->
                    new RankLoad(
                        r.rank(),
                        r.setup().getOrDefault("host", ""),
                        r.workers(),
                        ofRank[r.rank()],
                        clocks.of(r)))
            .toList();
    DoubleSummaryStatistics loads =
        ranks.stream().mapToDouble(RankLoad::taskNsPerWorker).summaryStatistics();
    return new Balance(
        loads.getMax() > 0 ? loads.getAverage() / loads.getMax() : 1, ranks, workers);
  }
}
