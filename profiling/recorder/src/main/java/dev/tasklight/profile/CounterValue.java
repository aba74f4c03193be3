package dev.tasklight.profile;

/**
 * One reading of a performance counter. Most counters give one; a histogram or an array gives one
 * for each label.
 *
 * <pre>{@code
 * for (CounterValue reading : counters.read(false)) {
 *   System.out.println(reading.name() + " = " + reading.value() + " " + reading.unit());
 * }
 * }</pre>
 *
 * @param name the full name, such as {@code /tasks{locality#1/total}/count/GEMM}
 * @param label which element of an array or bucket of a histogram this is; else empty
 * @param value exact for counts under 2^53
 */
public record CounterValue(String name, String label, Kind kind, String unit, double value) {
  /** What a counter measures, which decides what a reset does to it. */
  public enum Kind {
    /** A level, such as a queue's length. A reset does nothing. */
    RAW,
    /** A count that only grows. A reset starts it from 0. */
    COUNT,
    /** A sum over a count, both since the last reset. */
    AVERAGE,
    /** The time since the last reset. */
    ELAPSED,
    /** Counts by bucket. */
    HISTOGRAM,
    /** Counts by label. Their number may change at a reinit. */
    ARRAY
  }
}
