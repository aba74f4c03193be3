package dev.tasklight.analysis.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * The calls of one kind that all ranks make together.
 *
 * @param kind the call, such as {@code allReduce} or {@code fence}
 * @param bytes sent by all ranks
 * @param totalNs from the first rank's entry to the last rank's exit
 * @param lateRank the rank that the others waited for longest, if there are several
 * @param lateNs how long after the first rank it entered, over the calls that it entered last
 * @param idleNs worker time without a task while the calls lasted; for a fence, only after the last
 *     task of its epoch
 */
public record CollectiveStats(
    String kind,
    long count,
    long bytes,
    long totalNs,
    @Nullable Integer lateRank,
    long lateNs,
    long idleNs) {
  public static final String FENCE = "fence";
}
