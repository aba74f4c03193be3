package dev.tasklight.system.profiling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.Codecs;
import dev.tasklight.UsageException;
import dev.tasklight.World;
import dev.tasklight.system.support.InProcess;
import dev.tasklight.system.support.Launching;
import dev.tasklight.system.support.ProfiledJobs;
import dev.tasklight.system.support.UserPrograms;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Mpirun;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunningJobIT {
  @TempDir Path directory;

  @Test
  void aJobIsNotDisturbedByMergesReportsOrASecondJobAndItsOwnHookCanEndItInOrder()
      throws Exception {
    Path run = directory.resolve("run");
    Command command =
        Mpirun.MPICH
            .ranks(2)
            .with(Command.javaLine(), Launching.QUICK_JVM, StopsWhenAsked.class.getName())
            .with("--threads", 1, "--profile=trace(dir=" + run + ")");
    try (Command.Running job = command.start()) {
      Launching.awaitOutput(job, "round");
      for (int look = 0; look < 3; look++) {
        long before = tasksIn(job.outSoFar());
        InProcess.tasklight("merge", run).outOrFail();
        long after = tasksIn(job.outSoFar()) + StopsWhenAsked.STEPS;
        Path merged = run.resolve("trace.tlt");
        assertThat(Launching.json("report", merged).at("/tasks/count").asLong())
            .isBetween(before, after);
        assertThat(Launching.json("check", merged).get("incomplete_ranks")).hasSize(2);
      }
      assertThat(InProcess.tasklight("report", run).outOrFail()).contains("still running");
      assertThatThrownBy(() -> ProfiledJobs.run(2, "trace(dir=" + run + ")", world -> {}))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining("a running job");

      Launching.signal("TERM", job.outSoFar().lines().findFirst().orElseThrow());
      Command.Result result = job.await();
      assertThat(result.err()).contains("the trace so far is in").doesNotContain("Exception");
      assertThat(run.toFile().list()).containsExactly("trace.tlt");
      Launching.assertWhole(run);
      assertThat(Launching.json("report", run).at("/tasks/count").asLong())
          .isEqualTo(tasksIn(result.out()));
    }
  }

  private static long tasksIn(String output) {
    return StopsWhenAsked.STEPS * output.lines().filter("round"::equals).count();
  }

  /** Rank 0 prints its process id, and then a line for each round. */
  static final class StopsWhenAsked {
    static final int STEPS = 100;

    public static void main(String[] args) throws InterruptedException {
      AtomicBoolean asked = new AtomicBoolean();
      CompletableFuture<Void> finished = new CompletableFuture<>();
      Runnable askAndWait =
          () -> {
            asked.set(true);
            finished.join();
          };
      Runtime.getRuntime().addShutdownHook(new Thread(askAndWait));
      try (World world = World.init(args)) {
        if (world.rank() == 0) {
          System.out.println(ProcessHandle.current().pid());
        }
        do {
          UserPrograms.sumAlongAChain(world, STEPS);
          if (world.rank() == 0) {
            System.out.println("round");
          }
          Thread.sleep(10);
        } while (world.broadcast(asked.get() ? 1L : 0L, Codecs.LONG, 0) == 0);
      } finally {
        finished.complete(null);
      }
    }
  }
}
