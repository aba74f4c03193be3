package dev.tasklight.analysis.internal.model;

import java.math.BigInteger;

/**
 * One counter: what tasks added to it, and how it stood when it was sampled.
 *
 * @param added by all tasks, which may be more than a long holds
 * @param samples with {@code min}, {@code max} and {@code last}, of the finite samples; 0 if there
 *     are none
 * @param notFinite how many other samples were NaN or infinite
 */
public record CounterStats(
    String name,
    String unit,
    BigInteger added,
    long samples,
    double min,
    double max,
    double last,
    long notFinite) {}
