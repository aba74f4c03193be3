package dev.tasklight.workloads.internal.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

class HarnessTest {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final Queue<Integer> exitCodes = new ConcurrentLinkedQueue<>();

  @Test
  void aWrongResultIsPrintedOnceAndEndsEveryRankWithCode1() {
    run(world -> new Results(3, 1).requireTasks(4));

    assertThat(exitCodes).containsExactly(1, 1);
    assertThat(printed.toString())
        .containsOnlyOnce("p: wrong result: the number of tasks is 3, not 4");
  }

  @Test
  void aBugInATaskIsPrintedOnceWithItsStack() {
    run(
        world -> {
          Graph g = world.graph("g");
          var faulty = g.longTemplate("faulty").keymap(k -> 1);
          faulty.body(
              (k, t) -> {
                throw new IllegalStateException("on purpose");
              });
          try (Run run = g.start()) {
            Timing.of(world, run, 1, () -> run.invoke(faulty, world.rank()));
            throw new AssertionError("the fence should have thrown");
          }
        });

    assertThat(exitCodes).containsExactly(1, 1);
    assertThat(printed.toString())
        .containsOnlyOnce("Caused by: java.lang.IllegalStateException: on purpose")
        .contains("at " + HarnessTest.class.getName());
  }

  private void run(Program program) {
    PrintStream stream = new PrintStream(printed, true);
    World.inProcess(
        2,
        new String[0],
        world -> exitCodes.add(new Harness("p", world, stream, stream).run(() -> program)));
  }
}
