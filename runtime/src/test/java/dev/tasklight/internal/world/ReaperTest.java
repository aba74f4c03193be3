package dev.tasklight.internal.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.TaskFailedException;
import dev.tasklight.World;
import dev.tasklight.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReaperTest {
  @TempDir Path dir;

  @Test
  void aRankThatCaughtARunsFailureIsStillHaltedByALaterFailureOfTheJob() {
    try (Command.Running leaver = rank(1).start()) {
      Command.Result sleeper = rank(0).run();
      assertThat(sleeper.err())
          .contains("ending rank 0, since the job has failed: rank 1 exited without closing");
      assertThat(sleeper.exitCode()).isEqualTo(1);
      leaver.await();
    }
  }

  private Command rank(int rank) {
    return Command.java("-XX:TieredStopAtLevel=1", Catcher.class.getName(), dir.resolve("caught"))
        .env("TASKLIGHT_RANK", Integer.toString(rank))
        .env("TASKLIGHT_RANKS", "2")
        .env("TASKLIGHT_RENDEZVOUS", dir.resolve("rendezvous").toString());
  }

  /** Both ranks catch a task's failure. Then rank 0 sleeps, and rank 1 exits. */
  static final class Catcher {
    public static void main(String[] args) throws IOException, InterruptedException {
      World world = World.init(args);
      Path caught = Path.of(world.args()[0]);
      Graph g = world.graph("g");
      var task = g.longTemplate("task").keymap(k -> 0);
      task.body(
          (k, t) -> {
            throw new IOException("planted");
          });
      try (Run run = g.start()) {
        run.invoke(task, world.rank());
        run.fence();
      } catch (TaskFailedException e) {
        if (world.rank() == 0) {
          Files.createFile(caught);
          Thread.sleep(Long.MAX_VALUE);
        }
      }
      while (!Files.exists(caught)) {
        Thread.sleep(10);
      }
      System.exit(0);
    }
  }
}
