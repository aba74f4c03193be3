package dev.tasklight.analysis.internal.compare;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What changed between two sets of runs. Times are the means of each set.
 *
 * @param noise what the noise was estimated from
 * @param changes significant ones first; among them, work before the idle time that follows from it
 */
public record Diff(
    @JsonIgnore int runsBefore,
    @JsonIgnore int runsAfter,
    Noise noise,
    List<SetupChange> setupChanges,
    Change wall,
    List<Change> changes) {
  /** Where an estimate of noise comes from. */
  public enum Noise {
    RUNS,
    EPOCHS,
    NONE
  }

  /** What sort of time is compared. */
  public enum Kind {
    WALL,
    /** The time of its tasks. */
    TEMPLATE,
    /** Its exclusive time. */
    REGION,
    /** The latencies of its messages, added up. */
    EDGE,
    /** The workers' time in the runtime, in communication, in collections or without a core. */
    OVERHEAD,
    IDLE
  }

  /** A setting that differs. A side that lacks it has null. */
  public record SetupChange(String what, @Nullable String before, @Nullable String after) {}

  /**
   * One time, before and after.
   *
   * @param noiseNs the half-width of the confidence interval of the change; 0 if unknown
   * @param lowNs with {@code highNs}, the interval in which the true change lies
   * @param inconclusive whether that interval holds both no change and a large one
   */
  public record Change(
      String what,
      Kind kind,
      long beforeNs,
      long afterNs,
      long noiseNs,
      long lowNs,
      long highNs,
      boolean significant,
      boolean inconclusive) {
    public long sizeNs() {
      return Math.abs(afterNs - beforeNs);
    }
  }
}
