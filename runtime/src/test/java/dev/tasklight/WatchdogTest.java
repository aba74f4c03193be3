package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.trace.Note;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatchdogTest {
  private final CountDownLatch released = new CountDownLatch(1);

  @Test
  void aTaskThatRunsTooLongIsNamedWithItsStack() {
    assertAborts(
        world -> {
          Graph g = world.graph("g");
          var slow = g.longTemplate("slow").keymap(k -> 1);
          slow.body((k, t) -> dawdle());
          Jobs.seedAndFence(world, g, run -> run.invoke(slow, 42));
        },
        "slow 42 on rank 1 has run for over 1000 ms");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void aRankThatNeverReachesTheFenceIsNamedWithItsStack(int late) {
    assertAborts(
        world -> {
          try (Run run = world.graph("g").start()) {
            if (world.rank() == late) {
              dawdle();
            }
            run.fence();
          }
        },
        "rank " + late + " has not reached fence of graph 'g'");
  }

  @Test
  void withoutAbortItWarnsOnceAndTheJobGoesOn(@TempDir Path out) throws IOException {
    World.Main program =
        world -> {
          Graph g = world.graph("g");
          var slow = g.longTemplate("slow");
          slow.body((k, t) -> Thread.sleep(1_000));
          Jobs.seedAndFence(world, g, run -> run.invoke(slow, 1));
        };
    Jobs.withProperty(
        "tasklight.watchdog",
        "100ms",
        () -> World.inProcess(1, new String[] {Traced.option(out)}, program));
    assertThat(Traced.read(out).notes)
        .singleElement()
        .extracting(Note::text)
        .asString()
        .contains("slow 1 on rank 0");
  }

  private void dawdle() throws InterruptedException {
    released.await();
  }

  private void assertAborts(World.Main program, String message) {
    World.Main releasing =
        world -> {
          try {
            program.run(world);
          } finally {
            released.countDown();
          }
        };
    Jobs.withProperty(
        "tasklight.watchdog",
        "1s,abort",
        () ->
            assertThat(Jobs.thrownOnEveryRank(4, releasing))
                .allSatisfy(
                    e -> assertThat(e).hasMessageContainingAll(message, "WatchdogTest.dawdle")));
  }
}
