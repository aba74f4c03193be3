package dev.tasklight.internal.task;

import dev.tasklight.comm.internal.collective.Collectives;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.profile.internal.record.Recorder;

/**
 * What a rank offers its graphs.
 *
 * @param checked whether to check every task, and not a sample, for changes to values that a body
 *     does not own
 */
public record Services(
    Messenger messenger,
    Collectives collectives,
    Failures failures,
    Scheduler scheduler,
    Recorder recorder,
    boolean checked) {
  public int rank() {
    return messenger.rank();
  }

  public int ranks() {
    return messenger.ranks();
  }
}
