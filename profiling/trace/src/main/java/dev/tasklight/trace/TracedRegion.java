package dev.tasklight.trace;

/**
 * A name that the program gave to a stretch of its code, at position {@code index} in {@link
 * Trace#regions}. Each time a thread runs that code, the visitor sees a span of this region. Spans
 * nest, inside tasks too, and so make up a call tree.
 *
 * <pre>{@code
 * public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
 *   calls[region.index()]++;
 * }
 * }</pre>
 */
public record TracedRegion(int index, String name, Kind kind, int level) {
  /** How the code was annotated. */
  public enum Kind {
    REGION,
    PHASE,
    /** Each span is one iteration. */
    LOOP
  }
}
