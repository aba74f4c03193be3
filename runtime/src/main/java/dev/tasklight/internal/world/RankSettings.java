package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.message.IdlePolicy;
import java.util.Optional;

/**
 * What a rank gets from its process.
 *
 * @param jobId the launcher's name for the job, or empty
 * @param ownProcess whether a failure may end this JVM
 * @param recording what the program switched the profiler to before it had a rank
 */
record RankSettings(
    int workers,
    IdlePolicy idlePolicy,
    String jobId,
    boolean ownProcess,
    Optional<Boolean> recording) {}
