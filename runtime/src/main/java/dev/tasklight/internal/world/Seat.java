package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.message.Pace;

/**
 * A rank's share of its host.
 *
 * @param jobId the launcher's name for the job, or empty
 * @param ownProcess whether a failure may end this JVM
 */
record Seat(int workers, Pace pace, String jobId, boolean ownProcess) {}
