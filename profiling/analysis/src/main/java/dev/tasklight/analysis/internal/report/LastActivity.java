package dev.tasklight.analysis.internal.report;

import dev.tasklight.trace.TracedRank;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a rank was doing when its trace ends.
 *
 * @param running the tasks that never ended
 * @param failed the first tasks whose bodies threw
 * @param inside what else was open, such as {@code main: fence of solver, epoch 3}
 * @param lastFinished the last task to end normally
 */
public record LastActivity(
    int rank,
    TracedRank.State state,
    long endNs,
    List<TaskRef> running,
    List<TaskRef> failed,
    List<String> inside,
    @Nullable TaskRef lastFinished) {}
