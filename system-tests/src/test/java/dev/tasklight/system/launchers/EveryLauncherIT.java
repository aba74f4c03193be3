package dev.tasklight.system.launchers;

import static dev.tasklight.system.support.Launching.TASKLIGHT;
import static dev.tasklight.system.support.Launching.program;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.system.support.Launching;
import dev.tasklight.system.support.UserPrograms;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Jdk;
import dev.tasklight.testing.Requires;
import dev.tasklight.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs beside a real one-node Slurm, in a network that has only loopback. */
class EveryLauncherIT {
  /** The table of docs/reference/clusters.md. */
  private static final List<String> PAIRS =
      List.of(
          "local tcp",
          "local mpj",
          "mpjrun mpj",
          "mpirun.openmpi mpi",
          "mpirun.openmpi tcp",
          "mpirun.openmpi mpj",
          "mpirun.mpich mpi",
          "mpirun.mpich tcp",
          "mpirun.mpich mpj",
          "srun mpi --mpi=pmix",
          "srun tcp --mpi=pmix",
          "srun mpi --mpi=pmi2",
          "srun tcp --mpi=pmi2",
          "srun tcp --mpi=none");

  @TempDir static Path directory;
  private static Sandbox slurm;

  @BeforeAll
  static void startSlurm() throws InterruptedException {
    Stream.of(
            "srun",
            "mpirun.openmpi",
            "mpirun.mpich",
            "mpjrun",
            "/usr/sbin/slurmd",
            "/usr/sbin/slurmctld")
        .forEach(Requires::program);
    slurm = new Sandbox("one-node-slurm", directory);
  }

  @AfterAll
  static void stopSlurm() {
    if (slurm != null) {
      slurm.close();
    }
  }

  /** The JDKs take turns, except among the slow tests, where each runs every pair. */
  static Stream<Arguments> pairsAndJdks() {
    return PAIRS.stream()
        .flatMap(
            pair ->
                Stream.of(Jdk.values())
                    .filter(jdk -> Slow.WANTED || jdk.ordinal() == PAIRS.indexOf(pair) % 2)
                    .map(jdk -> Arguments.of(pair, jdk)));
  }

  @ParameterizedTest
  @MethodSource("pairsAndJdks")
  void everyPairGivesTheSameResultAndTheSameTrace(String pair, Jdk jdk) throws IOException {
    String[] words = pair.split(" ");
    Path trace = Files.createTempDirectory(directory, "trace");
    Command job =
        slurm.command(
            TASKLIGHT,
            "run",
            "-np",
            2,
            "--launcher",
            words[0],
            "--transport",
            words[1],
            "--profile=trace(dir=" + trace + ")");
    if (words.length > 2) {
      job.with("--launcher-opt", words[2]);
    }
    Command.Result result =
        job.with(program(UserPrograms.Sums.class))
            .env("JAVA_HOME", jdk.home().toString())
            .env("TASKLIGHT_JAVA_OPTS", Launching.QUICK_JVM)
            .run();

    assertThat(result.outOrFail()).contains("4950 on 2 ranks over " + words[1]);
    assertThat(result.out() + result.err()).doesNotContain("WARNING", "Exception");
    Launching.assertWhole(trace);
    JsonNode report = Launching.json("report", trace);
    assertThat(report.at("/tasks/count").asLong()).isEqualTo(100);
    assertThat(report.at("/messages/matrix")).hasToString("[[0,50],[49,0]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local",
        "mpjrun",
        "mpirun.openmpi",
        "mpirun.mpich",
        "srun --launcher-opt --mpi=pmix",
        "srun --launcher-opt --mpi=pmi2"
      })
  void aProcessThatARankStartsRunsAloneAndLeavesTheTraceBe(String launcher) throws IOException {
    Path trace = Files.createTempDirectory(directory, "trace");

    Command.Result job =
        slurm
            .command(TASKLIGHT, "run", "-np", 2, "--launcher", List.of(launcher.split(" ")))
            .with(program(UserPrograms.StartsACommand.class))
            .with("sh", "-c", "\"$@\"; exit $?", "sh", Command.javaLine(), Launching.QUICK_JVM)
            .with(UserPrograms.Sums.class.getName())
            .env("TASKLIGHT_PROFILE", "trace(dir=" + trace + ")")
            .env("TASKLIGHT_JAVA_OPTS", Launching.QUICK_JVM)
            .run();

    assertThat(job.outOrFail()).contains("4950 on 1 ranks over local", "4950 from 2 parents");
    Launching.assertWhole(trace);
    assertThat(Launching.json("report", trace).at("/messages/matrix"))
        .hasToString("[[0,50],[49,0]]");
  }

  @Test
  void aRankWithoutLibmpiUnderPmi2FailsTheJobRatherThanHangIt() {
    String onRankOne =
        "[ $SLURM_PROCID = 0 ] || export TASKLIGHT_MPI_LIBRARY=/nowhere.so; exec \"$@\"";
    Command.Result job =
        slurm
            .command(
                "srun", "--mpi=pmi2", "--kill-on-bad-exit", "-n", 2, "sh", "-c", onRankOne, "sh")
            .with(Command.javaLine(), Launching.QUICK_JVM, UserPrograms.Sums.class.getName())
            .run();
    assertThat(job.exitCode()).isNotZero();
    assertThat(job.err()).contains("/nowhere.so", "--transport tcp");
  }

  @Test
  void aProgramInOnlyOneTaskIsToldHowToRunAloneAndNotToTryTcp() {
    Command.Result job =
        slurm
            .command(
                "srun", "--mpi=none", "-n", 2, "sh", "-c", "[ $SLURM_PROCID = 1 ] || \"$@\"", "sh")
            .with(Command.javaLine(), Launching.QUICK_JVM, UserPrograms.Sums.class.getName())
            .env("TASKLIGHT_START_TIMEOUT", "1")
            .run();
    assertThat(job.err())
        .contains("rank 1 left no word", "TASKLIGHT_RANKS=1")
        .doesNotContain("--transport");
  }

  @Test
  void aProgramTypedIntoTheShellOfOneTaskIsRefusedAtOnce() throws IOException {
    Files.writeString(directory.resolve("typed"), TASKLIGHT + " example chain; exit\n");
    String terminal =
        Requires.program("script") + " -qc 'srun --mpi=none -n 2 --pty sh' /dev/null <typed";
    assertThat(slurm.command("sh", "-c", terminal).run().out())
        .contains("this shell is one of the 2 tasks");
  }

  @Test
  void plainSrunNeverRunsAsSeparateJobs() {
    Command.Result job =
        slurm
            .command(
                "srun",
                "--mpi=none",
                "-n",
                2,
                Command.javaLine(),
                Launching.QUICK_JVM,
                UserPrograms.Sums.class.getName())
            .run();
    assertThat(job.outOrFail()).isEqualTo("4950 on 2 ranks over tcp []\n");
    assertThat(job.err()).containsOnlyOnce("using tcp").contains("--mpi=pmix");
  }

  @Test
  @Slow("Slurm's shortest limit is a minute")
  void aJobEndedByItsTimeLimitMergesWithoutItsSpool() throws IOException {
    Path spool = Files.createDirectory(directory.resolve("node-local"));
    Files.writeString(
        directory.resolve("job.sh"),
        "#!/bin/sh\n#SBATCH --ntasks=2 --time=1 --output=job.out\n\"$@\"\n");
    slurm
        .command(
            "sbatch",
            "--wait",
            "job.sh",
            TASKLIGHT,
            "run",
            "-np",
            2,
            "--profile=trace(dir=cut,spool=" + spool + ")",
            program(UserPrograms.Lingers.class))
        .within(Duration.ofMinutes(4))
        .run();
    String output = Files.readString(directory.resolve("job.out"));
    assertThat(output).contains("DUE TO TIME LIMIT");
    assertThat(spool)
        .as(output)
        .isDirectoryRecursivelyContaining("glob:**/rank-0.*.ring")
        .isDirectoryRecursivelyContaining("glob:**/rank-1.*.ring");
    Command.of("rm", "-r", spool).run().outOrFail();

    slurm.command(TASKLIGHT, "merge", "cut").run().outOrFail();
    Path merged = directory.resolve("cut/trace.tlt");
    long rounds = output.lines().filter("working"::equals).count();
    assertThat(Launching.json("report", merged).at("/tasks/count").asLong())
        .isBetween(5 * rounds, 10 * (rounds + 1))
        .isPositive();
    assertThat(Launching.json("check", merged).get("incomplete_ranks")).hasSize(2);
  }
}
