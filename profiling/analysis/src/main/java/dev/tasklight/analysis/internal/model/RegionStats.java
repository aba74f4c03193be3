package dev.tasklight.analysis.internal.model;

import java.math.BigInteger;
import java.util.Map;

/**
 * One node of the tree of regions, which is listed depth first in the order of first visit. A
 * template is in the tree if regions were entered inside its tasks.
 *
 * @param path the names from the root, joined by {@code /}
 * @param inclusiveNs over all threads of all ranks
 * @param minRankNs with {@code maxRankNs}, the inclusive time of a rank: 0 for one that never
 *     entered it
 * @param counters what was added to the user's counters in it and in the regions inside it
 */
public record RegionStats(
    String path,
    String name,
    int depth,
    boolean template,
    long calls,
    long inclusiveNs,
    long exclusiveNs,
    long minRankNs,
    long maxRankNs,
    Map<String, BigInteger> counters) {}
