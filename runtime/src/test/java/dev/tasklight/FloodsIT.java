package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Mpirun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Processes that flood each other, with a budget of a few messages. */
class FloodsIT {
  private static final List<String> TRANSPORTS = List.of("mpi", "tcp");

  /** Raise it with {@code -Drandom.jobs=N} for a soak. */
  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("random.jobs", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void neverDeadlockAndHoldNoMoreThanTheManualSays(int seed, @TempDir Path directory) {
    Shuffles.Shape shape = Shuffles.Shape.of(seed);
    Command job =
        Mpirun.OPEN_MPI
            .ranks(shape.ranks())
            .with(Command.javaLine(), "-XX:TieredStopAtLevel=1", Program.class.getName())
            .with("--transport=" + TRANSPORTS.get(seed % 2), "--threads=" + shape.threads())
            .with(seed, directory.resolve("ledger"))
            .env("TASKLIGHT_SHM", seed / 2 % 2 == 0 ? "on" : "off")
            .env("TASKLIGHT_BACKLOG", Integer.toString(shape.budget()));
    String out = job.run().outOrFail();
    System.out.print(out);
    assertThat(out).contains("the bound is", "all sums are right");
  }

  static final class Program {
    public static void main(String[] args) throws IOException {
      try (World world = World.init(args)) {
        int seed = Integer.parseInt(world.args()[0]);
        Shuffles.run(world, seed, Path.of(world.args()[1]));
        Floods.run(world, seed);
        if (world.rank() == 0) {
          System.out.println("all sums are right");
        }
      }
    }
  }
}
