package dev.tasklight.analysis.internal.model;

import dev.tasklight.trace.TracedRank;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a rank was doing when its trace ends.
 *
 * @param stoppedFirst whether it stopped clearly before the other ranks that never closed
 * @param running the tasks that never ended
 * @param failed the first tasks whose bodies threw
 * @param inside what else was open, such as {@code main: fence of solver, epoch 3}
 * @param lastFinished the last task to end normally
 */
public record LastActivity(
    int rank,
    TracedRank.State state,
    long endNs,
    boolean stoppedFirst,
    List<TaskRef> running,
    List<TaskRef> failed,
    List<String> inside,
    @Nullable TaskRef lastFinished) {}
