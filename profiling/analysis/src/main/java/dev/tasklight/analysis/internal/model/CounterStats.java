package dev.tasklight.analysis.internal.model;

/**
 * One counter: what tasks added to it, and how it stood when it was sampled.
 *
 * @param added by all tasks
 * @param last with {@code min} and {@code max}, of the samples; 0 if there are none
 */
public record CounterStats(
    String name, String unit, long added, long samples, double min, double max, double last) {}
