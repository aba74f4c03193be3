package dev.tasklight.analysis.internal.model;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one template.
 *
 * @param label its name, with its graph's if that is needed: what the rest of the report calls it
 * @param duration of the tasks that are whole
 * @param delay from when a task had its inputs until it began, the wait at a gate or limit included
 * @param outliers the longest tasks, if they took over three times the median
 * @param warmUpNs how much longer the first fifth of its tasks took than later ones, if twice as
 *     long
 * @param counters what its tasks added to the user's counters
 * @param cpuNs with the next four, the parts of {@code totalNs}. These and all that follow are null
 *     if they were not measured
 * @param starvedNs able to run, but without a core
 * @param blockedNs asleep, or waiting for I/O or a future
 * @param peakReady with the other peaks, the most on any one rank
 */
public record TemplateStats(
    String name,
    String graph,
    String label,
    long count,
    long totalNs,
    Distribution duration,
    Distribution delay,
    List<TaskRef> outliers,
    long warmUpNs,
    Map<String, BigInteger> counters,
    @Nullable Long cpuNs,
    @Nullable Long starvedNs,
    @Nullable Long lockNs,
    @Nullable Long blockedNs,
    @Nullable Long gcNs,
    @Nullable Long allocatedBytes,
    @Nullable Long peakReady,
    @Nullable Long peakWaiting,
    @Nullable Long peakBytes,
    @Nullable List<HotMethod> methods,
    @Nullable List<ContendedLock> locks) {}
