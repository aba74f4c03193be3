package dev.tasklight.comm.internal.collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.failure.Failures;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.IdlePolicy;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.local.LocalTransport;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.ThreadRole;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Rank 0 is in a fence, and the test plays rank 1, which has gone on to close its World. */
class CollectivesTest {
  private static final int RUN = 0;
  private static final Call FENCE = Call.onRun(RUN, "fence");

  private final List<Transport> transports = LocalTransport.connect(2);
  private final Messenger messenger = new Messenger(transports.get(0), IdlePolicy.of(1));
  private final Failures failures =
      Failures.attachTo(messenger, transports.get(0), f -> new IllegalStateException(f.message()));

  @Test
  void aChildThatClosesFailsTheJob() {
    Collectives collectives = new Collectives(messenger, failures);
    childCloses();
    assertThatThrownBy(() -> collectives.barrier(newCaller(), FENCE))
        .hasMessageContaining("rank 1 closed its World without entering fence");
  }

  @Test
  void aChildThatHeardOfAFailureBeforeOurOwnThreadsDidIsNoMismatch() throws InterruptedException {
    Collectives collectives = new Collectives(messenger, failures);
    Thread fencer = Thread.currentThread();
    Thread worker =
        new Thread(
            () -> {
              // A failure is spread under this lock: the neighbours are told, and then it is kept.
              synchronized (failures) {
                childCloses();
                while (fencer.getState() != Thread.State.BLOCKED) {
                  Thread.yield();
                }
                failures.raise(newCaller(), RUN, "a task threw", null);
              }
            });
    worker.setDaemon(true);
    worker.start();
    assertThatThrownBy(() -> collectives.barrier(newCaller(), FENCE)).hasMessage("a task threw");
    worker.join();
    assertThat(failures.find(Failure.JOB)).isNull();
  }

  private void childCloses() {
    Messenger child = new Messenger(transports.get(1), IdlePolicy.of(1));
    Caller caller = newCaller();
    new Mailbox(child, failures)
        .post(caller, 0, Mailbox.Direction.UP, Call.CLOSE, new WireWriter());
    child.flush(caller);
  }

  private static Caller newCaller() {
    return new Caller(Recorder.off().attach(ThreadRole.USER, "test"));
  }
}
