package dev.tasklight.internal.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import dev.tasklight.comm.internal.collective.Failure;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.profile.internal.Recorder;
import dev.tasklight.trace.ThreadRole;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A failure that stays unnoticed halts the process, and one that is forgotten may let it hang. */
class TroubleTest {
  @Test
  void aJobsFailureIsNotForgottenWithTheRunsFailureThatItFollowed() {
    Trouble trouble = new Trouble();
    Failure ofJob = Failure.of(Failure.JOB, 1, "rank 1 is gone", null);
    trouble.begin(Failure.of(0, 0, "a task threw", null));
    trouble.notice(0);
    // Its news comes in one batch with the end of the call by which the program recovers.
    trouble.begin(ofJob);
    trouble.recover();
    assertThat(trouble.failure()).isEqualTo(ofJob);
    assertThat(trouble.unnoticedFor(Duration.ZERO)).isEqualTo(ofJob);
  }

  @Test
  void aFailureNeedsNoNoticeOnlyWhereItsRunIsClosed() {
    CountDownLatch closedEarly = new CountDownLatch(1);
    World.inProcess(
        3,
        new String[] {"--threads", "1"},
        world -> {
          Graph g = world.graph("abandoned");
          var task = g.longTemplate("task").keymap(k -> 0);
          task.body((k, t) -> {});
          Run run = g.start();
          if (world.rank() == 1) {
            run.close();
            closedEarly.countDown();
          } else if (world.rank() == 0) {
            closedEarly.await();
            run.invoke(task, 0);
            run.close();
          }
          Rank rank = (Rank) world;
          while (!rank.services().failures().hasFailed(0)) {
            Thread.sleep(1);
          }
          assertThat(unnoticedOn(rank) == null).isEqualTo(world.rank() != 2);
        });
  }

  /** Channel 0 is a closed run's, 1 an open run's, and -1 the job's. */
  @ParameterizedTest
  @CsvSource({"0,1", "1,0", "0,-1"})
  void aClosedRunsFailureDoesNotCountAsNoticeOfAnother(int first, int second) {
    World.inProcess(
        1,
        new String[] {"--threads", "1"},
        world -> {
          Rank rank = (Rank) world;
          idleRun(world).close();
          idleRun(world);
          Caller caller = new Caller(Recorder.off().attach(ThreadRole.USER, "test"));
          rank.services().failures().raise(caller, first, "planted", null);
          rank.services().failures().raise(caller, second, "planted", null);
          assertThat(unnoticedOn(rank))
              .isNotNull()
              .extracting(Failure::channel)
              .isEqualTo(first == 0 ? second : first);
        });
  }

  @Test
  void whoeverHasNoticedTheJobsFailureNeedNoticeNoOther() {
    Trouble trouble = new Trouble();
    trouble.begin(Failure.of(Failure.JOB, 1, "rank 1 is gone", null));
    trouble.notice(Failure.JOB);
    trouble.begin(Failure.of(0, 0, "a task threw", null));
    assertThat(trouble.unnoticedFor(Duration.ZERO)).isNull();
  }

  private static Run idleRun(World world) {
    Graph g = world.graph("idle");
    g.longTemplate("task").body((k, t) -> {});
    return g.start();
  }

  private static Failure unnoticedOn(Rank rank) {
    return rank.trouble().unnoticedFor(Duration.ZERO);
  }
}
