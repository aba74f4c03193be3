package dev.tasklight.internal.run;

import dev.tasklight.comm.internal.collective.Collectives;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.profile.internal.record.Recorder;

/**
 * The parts of a rank that outlive its graphs. Only the classes that put a rank or a run together,
 * or take it apart, get all of them.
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
