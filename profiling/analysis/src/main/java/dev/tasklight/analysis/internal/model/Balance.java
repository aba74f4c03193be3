package dev.tasklight.analysis.internal.model;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * How the work was spread.
 *
 * @param ratio the mean over the largest of the ranks' task time per worker: 1 is even
 */
public record Balance(double ratio, List<RankLoad> ranks, List<WorkerLoad> workers) {
  /** What one rank did. */
  public record RankLoad(int rank, String host, int workers, long tasks, WorkerTime time) {
    public double taskNsPerWorker() {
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
}
