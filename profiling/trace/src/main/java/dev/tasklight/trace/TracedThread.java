package dev.tasklight.trace;

/**
 * An ordered stream of events: a thread, or a lane.
 *
 * @param index its position in {@link Trace#threads}
 * @param stream its number within its rank, as {@link Sources#origin} gives it
 */
public record TracedThread(
    int index, int rank, int stream, ThreadRole role, String name, long startNs, long endNs) {}
