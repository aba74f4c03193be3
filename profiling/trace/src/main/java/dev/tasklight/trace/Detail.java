package dev.tasklight.trace;

/**
 * A step of the runtime's own work. These are too many to record by default, so only a run with
 * {@code --profile='trace(detail)'} has them. They reach {@link TraceVisitor#detail}, where this
 * adds up the time spent on encoding values:
 *
 * <pre>{@code
 * if (what == Detail.ENCODE) encodingNs += endNs - beginNs;
 * }</pre>
 */
public enum Detail {
  SET_INPUT,
  BROADCAST,
  ENCODE,
  DECODE,
  COPY
}
