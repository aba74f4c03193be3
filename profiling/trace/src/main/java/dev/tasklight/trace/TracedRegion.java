package dev.tasklight.trace;

/** A name for annotated code, at position {@code index} in {@link Trace#regions}. */
public record TracedRegion(int index, String name, Kind kind, int level) {
  /** How the code was annotated. */
  public enum Kind {
    REGION,
    PHASE,
    /** Each span is one iteration. */
    LOOP
  }
}
