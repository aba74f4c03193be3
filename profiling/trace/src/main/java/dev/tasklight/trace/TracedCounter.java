package dev.tasklight.trace;

/**
 * A counter, at position {@code index} in {@link Trace#counters}: a user's, such as {@code flops},
 * or a sampled one under its full name.
 */
public record TracedCounter(int index, String name, String unit) {}
