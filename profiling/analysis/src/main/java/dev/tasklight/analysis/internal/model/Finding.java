package dev.tasklight.analysis.internal.model;

/**
 * A reason why the run was slow.
 *
 * @param share an estimate of the fraction of the run that it cost
 * @param text the evidence
 * @param advice what to try
 */
public record Finding(Kind kind, double share, String text, String advice) {
  /** The faults that the report can tell. */
  public enum Kind {
    SMALL_TASKS,
    RUNTIME,
    IMBALANCE,
    SERIAL,
    SEEDING,
    GATE,
    WAKE_UP,
    COMMUNICATION,
    GC,
    WARM_UP
  }
}
