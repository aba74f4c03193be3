package dev.tasklight.analysis.internal.model;

import java.util.List;

/**
 * The iterations of one loop.
 *
 * @param duration of each iteration on each thread that ran it
 * @param slowestIteration the number of the longest
 * @param iterations the first ones to end, each with its longest time on any thread
 */
public record LoopStats(
    String name, Distribution duration, long slowestIteration, List<Iteration> iterations) {
  /** One iteration. */
  public record Iteration(long iteration, long ns) {}
}
