package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.collective.Collectives;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.IdlePolicy;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.internal.run.SeenFailures;
import dev.tasklight.internal.run.Services;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.profile.internal.record.Recorder;

/** The parts of a rank with none of its threads, so that nothing moves unless a test moves it. */
public final class BareRank {
  private BareRank() {}

  public static Services on(Transport transport) {
    Messenger messenger = new Messenger(transport, IdlePolicy.of(1));
    Failures failures = Failures.attachTo(messenger, transport, new SeenFailures()::exceptionOf);
    return new Services(
        messenger,
        new Collectives(messenger, failures),
        failures,
        new Scheduler(messenger, 1),
        Recorder.off(),
        false);
  }
}
