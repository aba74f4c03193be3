package dev.tasklight.system.launchers;

import static dev.tasklight.system.support.Launching.TASKLIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.system.support.Launching;
import dev.tasklight.system.support.UserPrograms;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import dev.tasklight.testing.Slow;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Slow("starts 16 JVMs at once")
class ManyRanksIT {
  private static Command sixteen(String launcher) {
    if (!launcher.equals("local")) {
      Requires.program(launcher);
    }
    return Command.of(TASKLIGHT, "run", "-np", 16, "--launcher", launcher)
        .within(Duration.ofMinutes(4));
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "mpirun.openmpi", "mpirun.mpich"})
  void farMoreRanksThanCoresFinishTaskbench(String launcher) {
    assertThat(
            sixteen(launcher)
                .with("--example", "taskbench", "--width", 16, "--steps", 200)
                .run()
                .outOrFail())
        .contains("ranks: 16", "tasks: 3200");
  }

  /** Sixteen ranks that spun on two cores would each take over 600 ms. */
  @ParameterizedTest
  @ValueSource(strings = {"local", "mpirun.openmpi", "mpirun.mpich"})
  void ranksThatWaitLeaveTheProcessorAlone(String launcher) {
    String mostMs =
        sixteen(launcher)
            .with(Launching.program(UserPrograms.Waits.class))
            .run()
            .outOrFail()
            .strip();
    System.out.println(
        launcher + ": the busiest rank took " + mostMs + " ms of processor time in 5 s");
    assertThat(Long.parseLong(mostMs)).isLessThan(400);
  }
}
