package dev.tasklight.analysis.internal.replay;

import java.util.function.LongToDoubleFunction;

/**
 * What a {@link Replay} changes.
 *
 * @param workers on each rank; 0 for as many as there were
 * @param pooled whether any worker of the job may run any task
 * @param dispatchFree whether the runtime's time before each task is left out
 * @param taskScale the factor on the duration of a task, given its node
 */
record Scenario(
    int workers,
    boolean pooled,
    boolean dispatchFree,
    Network network,
    LongToDoubleFunction taskScale) {}
