package dev.tasklight.internal.world;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.TaskFailedException;
import dev.tasklight.World;
import dev.tasklight.internal.schedule.Threads;
import dev.tasklight.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs of two processes, in which a task fails and rank 0 then takes longer than the grace. */
class ShutdownTest {
  enum Story {
    SAVES_AFTER_CATCHING,
    BUSY_WHILE_THE_OTHER_RETRIES,
    BUSY_WHILE_THE_OTHER_LEAVES,
    SLEEPS_WHILE_THE_OTHER_EXITS
  }

  private static Map<Story, List<Command.Result>> results;

  /** All at once, since they mostly sleep. */
  @BeforeAll
  static void runAll(@TempDir Path dir) {
    List<Command.Running> all = new ArrayList<>();
    try {
      for (Story story : Story.values()) {
        all.add(rank(story, 0, dir).start());
        all.add(rank(story, 1, dir).start());
      }
      List<Command.Result> ended = all.stream().map(Command.Running::await).toList();
      results =
          Stream.of(Story.values())
              .collect(
                  Collectors.toMap(
                      s -> s, s -> ended.subList(2 * s.ordinal(), 2 * s.ordinal() + 2)));
    } finally {
      all.forEach(Command.Running::close);
    }
  }

  @Test
  void aFailureThatEveryRankCaughtIsOver() {
    assertFinished(Story.SAVES_AFTER_CATCHING);
  }

  @Test
  void aRankIsNotHaltedWhileTheOthersWaitToTryAgain() {
    assertFinished(Story.BUSY_WHILE_THE_OTHER_RETRIES);
  }

  @Test
  void aRankIsHaltedWhenAnotherLeavesOverAFailureThatItHasNotSeen() {
    List<Command.Result> ranks = results.get(Story.BUSY_WHILE_THE_OTHER_LEAVES);

    assertThat(ranks.get(0).err()).contains("ending rank 0, since the job has failed", "planted");
    assertThat(ranks.get(1).err()).contains("TaskFailedException", "rank 0 was ended");
    assertThat(ranks).allMatch(rank -> rank.exitCode() == 1);
  }

  @Test
  void aRankThatCaughtARunsFailureIsStillHaltedByTheLossOfAnother() {
    Command.Result sleeper = results.get(Story.SLEEPS_WHILE_THE_OTHER_EXITS).get(0);

    assertThat(sleeper.err())
        .contains("ending rank 0, since the job has failed: rank 1 exited without closing");
    assertThat(sleeper.exitCode()).isEqualTo(1);
  }

  @Test
  void inProcessEndsARankThatNeverSeesTheFailure() {
    World.Main program =
        world -> {
          if (world.rank() == 1) {
            throw new ArithmeticException("planted");
          }
          Thread.sleep(Long.MAX_VALUE);
        };

    assertThatThrownBy(() -> World.inProcess(2, new String[0], program))
        .isInstanceOf(ArithmeticException.class)
        .hasStackTraceContaining("sleep interrupted");
  }

  private static void assertFinished(Story story) {
    for (Command.Result rank : results.get(story)) {
      assertThat(rank.err()).isEmpty();
      assertThat(rank.out()).contains("caught", "finished");
      assertThat(rank.exitCode()).isZero();
    }
  }

  private static Command rank(Story story, int rank, Path dir) {
    return Command.java("-XX:TieredStopAtLevel=1", Program.class.getName(), story)
        .env("TASKLIGHT_RANK", Integer.toString(rank))
        .env("TASKLIGHT_RANKS", "2")
        .env("TASKLIGHT_RENDEZVOUS", dir.resolve(story.name()).toString());
  }

  static final class Program {
    public static void main(String[] args) throws InterruptedException {
      Story story = Story.valueOf(args[0]);
      try (World world = World.init(args)) {
        boolean slow = world.rank() == 0;
        Graph g = world.graph("g");
        var task = g.longTemplate("task").keymap(k -> 1);
        task.body(
            (k, t) -> {
              throw new IOException("planted");
            });
        try (Run run = g.start()) {
          if (!slow) {
            run.invoke(task, 0);
          } else if (story == Story.BUSY_WHILE_THE_OTHER_RETRIES) {
            outlastTheGrace();
          } else if (story == Story.BUSY_WHILE_THE_OTHER_LEAVES) {
            Thread.sleep(Long.MAX_VALUE);
          }
          run.fence();
        } catch (TaskFailedException e) {
          if (story == Story.BUSY_WHILE_THE_OTHER_LEAVES) {
            throw e;
          }
          System.out.println("caught");
        }
        if (story != Story.SAVES_AFTER_CATCHING) {
          world.barrier();
        } else if (slow) {
          outlastTheGrace();
        }
        if (story == Story.SLEEPS_WHILE_THE_OTHER_EXITS) {
          Thread.sleep(slow ? Long.MAX_VALUE : 500);
          System.exit(0);
        }
      }
      System.out.println("finished");
    }

    private static void outlastTheGrace() {
      Threads.sleep(Shutdown.GRACE.plus(Shutdown.REPORTING_TIME).plusSeconds(1));
    }
  }
}
