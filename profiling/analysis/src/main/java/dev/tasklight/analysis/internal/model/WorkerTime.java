package dev.tasklight.analysis.internal.model;

/** Where the time of some workers went. The five parts add up to the total. */
public record WorkerTime(
    long totalNs, long taskNs, long runtimeNs, long commNs, long idleNs, long unrecordedNs) {
  public static final WorkerTime ZERO = new WorkerTime(0, 0, 0, 0, 0, 0);

  public WorkerTime plus(WorkerTime other) {
    return new WorkerTime(
        totalNs + other.totalNs,
        taskNs + other.taskNs,
        runtimeNs + other.runtimeNs,
        commNs + other.commNs,
        idleNs + other.idleNs,
        unrecordedNs + other.unrecordedNs);
  }
}
