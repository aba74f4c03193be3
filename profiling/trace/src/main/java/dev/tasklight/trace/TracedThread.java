package dev.tasklight.trace;

/**
 * An ordered stream of events: a thread, or a lane. Every event belongs to one, and spans nest
 * within it. Its index runs over all ranks, so it suits an array of a visitor's state.
 *
 * <pre>{@code
 * int[] depth = new int[trace.threads().size()];
 * depth[thread.index()]++; // in regionBegin
 * }</pre>
 *
 * @param index its position in {@link Trace#threads}
 * @param stream its number within its rank, as {@link Sources#origin} gives it
 */
public record TracedThread(
    int index, int rank, int stream, ThreadRole role, String name, long startNs, long endNs) {}
