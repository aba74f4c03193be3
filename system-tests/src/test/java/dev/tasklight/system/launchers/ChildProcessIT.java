package dev.tasklight.system.launchers;

import static dev.tasklight.system.support.Launching.QUICK_JVM;
import static dev.tasklight.system.support.Launching.TASKLIGHT;
import static dev.tasklight.system.support.Launching.program;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.World;
import dev.tasklight.profile.Profiler;
import dev.tasklight.system.support.UserPrograms;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which process is the rank. {@link EveryLauncherIT} has the plain child of each launcher. */
class ChildProcessIT {
  private static final List<Object> SUMS =
      List.of(Command.javaLine(), QUICK_JVM, UserPrograms.Sums.class.getName());

  @Test
  void theJavaThatAWrapperScriptStartsIsTheRank() {
    Requires.program("mpirun.mpich");

    Command.Result job =
        Command.of("mpirun.mpich", "-hosts", "127.0.0.1", "-iface", "lo", "-np", 2)
            .with("sh", "-c", "\"$@\"; exit $?", "sh", SUMS)
            .run();

    assertThat(job.outOrFail()).contains("4950 on 2 ranks");
  }

  @ParameterizedTest
  @CsvSource({"local,local", "local,mpirun.mpich", "mpirun.mpich,mpirun.mpich"})
  void aRankCanLaunchAJobOfItsOwn(String outer, String inner) {
    Requires.program("mpirun.mpich");

    Command.Result job =
        run(outer, UserPrograms.StartsACommand.class)
            .with(run(inner, UserPrograms.Sums.class).line())
            .run();

    assertThat(job.outOrFail())
        .containsOnlyOnce("4950 on")
        .contains("4950 on 2 ranks", "4950 from 2 parents");
  }

  @Test
  void aChildThatHasLostItsAncestorsSaysWhoHasItsPlace() {
    Command.Result job =
        run("local", UserPrograms.StartsACommand.class)
            // Java stops reading from a child that has exited, so cat keeps the shell alive.
            .with("sh", "-c", "(\"$@\" &) 2>&1 | cat", "sh", SUMS)
            .run();

    assertThat(job.outOrFail()).contains("is already rank 1 of this job", "4950 from 2 parents");
  }

  @Test
  void aChildWithNoWorldOfItsOwnProcessLeavesTheRanksProfileAlone(@TempDir Path dir) {
    Command.Result job =
        run("local", UserPrograms.StartsACommand.class)
            .with(Command.javaLine(), QUICK_JVM, AnnotatesAndSimulates.class.getName())
            .env("TASKLIGHT_PROFILE", "trace(dir=" + dir + ")")
            .run();

    assertThat(job.outOrFail()).contains("the child finished", "4950 from 2 parents");
    assertThat(dir.toFile().list()).containsExactly("trace.tlt");
  }

  /** Reaches the profiler in the two ways that do not pass through {@code World.init}. */
  public static final class AnnotatesAndSimulates {
    public static void main(String[] args) {
      Profiler.mark("started");
      World.inProcess(2, args, world -> Profiler.mark("simulated"));
      System.out.println("the child finished");
    }
  }

  private static Command run(String launcher, Class<?> main) {
    return Command.of(TASKLIGHT, "run", "-np", 2, "--launcher", launcher, program(main))
        .env("TASKLIGHT_JAVA_OPTS", QUICK_JVM);
  }
}
