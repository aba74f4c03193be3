package dev.tasklight.comm.internal.failure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.IdlePolicy;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.transport.Jobs;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.local.LocalTransport;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.ThreadRole;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Four ranks that the test steps by hand. Rank 0 has the children 1 and 2, and rank 2 has 3. */
class FailuresTest {
  private record Rank(Transport transport, Messenger messenger, Failures failures) {}

  private static final int RUN = 0;

  private final Caller caller = new Caller(Recorder.off().attach(ThreadRole.USER, "test"));
  private final List<Rank> job = new ArrayList<>();

  @TempDir Path rendezvous;

  @AfterEach
  void stop() {
    job.parallelStream().forEach(rank -> rank.transport().abort());
  }

  @Test
  void aRankThatDiesBeforeItsFirstSendIsNamed() throws Exception {
    start("tcp", 4);
    job.get(3).transport().abort();
    stepUntil(() -> job.get(1).failures().isRankLost(), 0, 1, 2);
    assertThat(causeOn(1)).startsWith("rank 3 is gone: it cannot be reached");
  }

  @Test
  void aRankThatHangsBeforeItsFirstSendIsNamedAndItsWaitingParentIsNot() throws Exception {
    start("tcp", 1);
    stepUntil(() -> job.get(0).failures().isRankLost(), 0, 1, 2);
    assertThat(causeOn(0)).startsWith("rank 3 is gone: it has been silent for 1 s");
  }

  @ParameterizedTest
  @CsvSource({"local,false", "tcp,false", "tcp,true"})
  void aRankThatLeavesIsNotBlamedByAPeerThatTheTreeHasYetToTell(String name, boolean linkedLate)
      throws Exception {
    start(name, 60);
    Rank leaver = job.get(2);
    if (!linkedLate) {
      talk(1, 2);
    }
    leaver.failures().raiseLoss(caller, "the first cause", null);
    if (linkedLate) {
      talk(1, 2);
      leaver.failures().raiseLoss(caller, "rank 2 has left", null);
    }
    leaver.messenger().close(caller, false);
    stepUntil(() -> job.get(1).failures().isRankLost(), 1);
    assertThat(causeOn(1)).isEqualTo("the first cause");
  }

  @Test
  void aRunsFailureReachesAPeerBeforeTheLossThatFollowsIt() throws Exception {
    start("local", 60);
    job.get(2).failures().raise(caller, RUN, "a task threw", null);
    job.get(2).failures().raiseLoss(caller, "rank 2 has left", null);
    // Rank 0 stands still, so nothing reaches rank 1 through the tree.
    stepUntil(() -> job.get(1).failures().isRankLost(), 1);
    assertThat(job.get(1).failures().find(RUN).message()).isEqualTo("a task threw");
  }

  @Test
  void anObserverLearnsOfAFailureThatCameBeforeIt() throws Exception {
    start("local", 60);
    Failures failures = job.get(0).failures();
    List<String> observed = new ArrayList<>();
    failures.raise(caller, RUN, "early", null);
    failures.observe(failure -> observed.add(failure.message()));
    failures.raiseLoss(caller, "late", null);
    assertThat(observed).containsExactly("early", "late");
  }

  private void start(String name, int timeoutSeconds) throws Exception {
    Map<String, String> settings = Map.of("TASKLIGHT_TCP_TIMEOUT", "" + timeoutSeconds);
    List<Transport> transports =
        name.equals("local")
            ? LocalTransport.connect(4)
            : Jobs.together(
                4, rank -> Transports.open(Jobs.launch(rank, 4, rendezvous, settings), name));
    for (Transport transport : transports) {
      Messenger messenger = new Messenger(transport, IdlePolicy.of(1));
      Failures failures =
          Failures.attachTo(messenger, transport, failure -> new IllegalStateException());
      job.add(new Rank(transport, messenger, failures));
    }
  }

  private void talk(int from, int to) {
    AtomicBoolean heard = new AtomicBoolean();
    job.get(to)
        .messenger()
        .register(MessageKind.CLOCK, (c, kind, peer, source, in) -> heard.set(true));
    job.get(from).messenger().sendMsg(caller, to, caller.control(MessageKind.CLOCK));
    stepUntil(heard::get, from, to);
  }

  private void stepUntil(BooleanSupplier done, int... ranks) {
    long deadlineNs = System.nanoTime() + Duration.ofSeconds(30).toNanos();
    while (!done.getAsBoolean()) {
      assertThat(deadlineNs - System.nanoTime()).as("time left to wait").isPositive();
      for (int rank : ranks) {
        job.get(rank).messenger().progress(caller);
      }
      LockSupport.parkNanos(100_000);
    }
  }

  private String causeOn(int rank) {
    return job.get(rank).failures().find(Failure.JOB).message();
  }
}
