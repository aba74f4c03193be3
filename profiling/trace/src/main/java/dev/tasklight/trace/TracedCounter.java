package dev.tasklight.trace;

/**
 * A counter, at position {@code index} in {@link Trace#counters}. Either it is the program's own,
 * such as {@code flops}, and each task says how much it added, or it is sampled under its full
 * name, and its values reach {@link TraceVisitor#counterSample}. At the end of a task:
 *
 * <pre>{@code
 * for (int i = 0; i < task.counterCount(); i++) {
 *   totals[task.counter(i).index()] += task.counterDelta(i);
 * }
 * }</pre>
 */
public record TracedCounter(int index, String name, String unit) {}
