package dev.tasklight.internal.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.UsageException;
import dev.tasklight.World;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessRankTest {
  @Test
  void aRankThatIsBoundToFewerCoresThanItHasWorkersWarns() {
    Requires.that(Runtime.getRuntime().availableProcessors() > 1, "one core cannot be too few");
    Command.Result job =
        Command.of(Requires.program("mpirun.mpich"), "-hosts", "127.0.0.1", "-iface", "lo")
            .with(
                "-bind-to",
                "hwthread",
                "-np",
                1,
                Command.javaLine(),
                Joiner.class.getName(),
                "--threads",
                2)
            .run();
    assertThat(job.err()).contains("tasklight: the launcher bound this rank to 1 core");
  }

  @Test
  void aWrongSettingOfTheOnlyTransportIsAUsageError(@TempDir Path rendezvous) {
    Command.Result job =
        Command.quickJava(Joiner.class.getName())
            .env("TASKLIGHT_RANK", "0")
            .env("TASKLIGHT_RANKS", "2")
            .env("TASKLIGHT_RENDEZVOUS", rendezvous.toString())
            .env("TASKLIGHT_TCP_TIMEOUT", "soon")
            .run();
    assertThat(job.err()).contains(UsageException.class.getName() + ": TASKLIGHT_TCP_TIMEOUT must");
  }

  static final class Joiner {
    public static void main(String[] args) {
      World.init(args).close();
    }
  }
}
