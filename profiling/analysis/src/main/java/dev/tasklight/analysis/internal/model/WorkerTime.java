package dev.tasklight.analysis.internal.model;

/** Where the time of some workers went. The five parts add up to the total. */
public record WorkerTime(
    long totalNs, long taskNs, long runtimeNs, long commNs, long idleNs, long unrecordedNs) {
  public static final WorkerTime ZERO = unrecorded(0);

  public static WorkerTime unrecorded(long ns) {
    return new WorkerTime(ns, 0, 0, 0, 0, ns);
  }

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
