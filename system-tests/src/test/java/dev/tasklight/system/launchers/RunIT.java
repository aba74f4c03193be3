package dev.tasklight.system.launchers;

import static dev.tasklight.system.support.Launching.TASKLIGHT;
import static dev.tasklight.system.support.Launching.program;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.system.support.Launching;
import dev.tasklight.system.support.ProfiledJobs;
import dev.tasklight.system.support.UserPrograms;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunIT {
  private static final Path MPJ = Path.of("/usr/share/mpj/lib/mpj.jar");

  @TempDir Path directory;

  private Command run(String launcher) {
    Requires.that(!launcher.equals("mpjrun") || Files.exists(MPJ), "libmpj-java is not installed");
    return Command.of(TASKLIGHT, "run", "-np", 2, "--launcher", launcher)
        .in(directory)
        .env("TASKLIGHT_JAVA_OPTS", Launching.QUICK_JVM);
  }

  @ParameterizedTest
  @CsvSource({"local,tcp", "mpjrun,mpj"})
  void argumentsReachTheProgramAsTyped(String launcher, String transport) {
    Command.Result job =
        run(launcher)
            .with(program(UserPrograms.Sums.class), "-h", "a b", "", "$HOME;*", "-np")
            .run();
    assertThat(job.outOrFail())
        .endsWith("4950 on 2 ranks over " + transport + " [-h, a b, , $HOME;*, -np]\n");
    assertThat(job.err()).isEmpty();
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void anExampleIsTracedUnderMpjrunAndOneThatIsRefusedLeavesThatTraceAlone() throws IOException {
    List<String> example = List.of("--profile=trace(dir=out)", "--example", "wavefront", "--n");
    run("mpjrun").with(example, 20).run().outOrFail();
    assertThat(run("local").with(example, "many").run().exitCode()).isEqualTo(2);

    assertThat(directory.resolve("out").toFile().list()).containsExactly("trace.tlt");
    assertThat(ProfiledJobs.json("report", directory.resolve("out")).at("/tasks/count").asLong())
        .isEqualTo(400);
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "mpjrun"})
  void oneFailedRankEndsTheJobWithItsCause(String launcher) {
    Command.Result job =
        run(launcher)
            .with("--profile=trace(dir=last-words)")
            .with(program(UserPrograms.FailsEarly.class))
            .within(Duration.ofSeconds(100))
            .run();
    assertThat(job.exitCode()).isEqualTo(1);
    assertThat(job.out() + job.err()).contains("the second rank's own cause", "the job failed");
    assertThat(job.err()).contains("recorded is in last-words");
    assertThat(ProcessHandle.allProcesses().map(process -> process.info().commandLine().orElse("")))
        .noneMatch(
            line -> line.contains(Command.checkout().toString()) && line.contains("FailsEarly"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void ranksDoNotOutliveTheCommand(boolean killed) throws Exception {
    Requires.program("setpriv");
    try (Command.Running job = run("local").with(program(UserPrograms.Lingers.class)).start()) {
      Launching.awaitOutput(job, "working");
      List<ProcessHandle> ranks = job.process().descendants().toList();
      try {
        assertThat(ranks).hasSize(2);
        Launching.signal(killed ? "KILL" : "TERM", job.process().pid());
        Launching.awaitEnd(ranks);
      } finally {
        ranks.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"return,0", "throw,1"})
  void underMpjrunARankThatExitsDoesNotCutOffTheOthers(String ending, int exitCode) {
    Command.Result job =
        run("mpjrun").with(program(UserPrograms.ExitsBeforeOthersSave.class), ending).run();

    assertThat(job.out()).contains("saved");
    assertThat(job.exitCode()).isEqualTo(exitCode);
  }

  @Test
  void aJarThatHasInitialisedMpjItselfKeepsItsOwnMessages() throws IOException {
    Command job = run("mpjrun");
    String classPath = Command.of(TASKLIGHT, "classpath").run().outOrFail().strip();
    Path source = Command.checkout().resolve("system-tests/src/test/resources/OwnMpj.java");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-cp",
                    classPath + ":" + MPJ,
                    "-d",
                    directory.toString(),
                    source.toString()))
        .isZero();
    Command.of(
            Path.of(System.getProperty("java.home"), "bin/jar"),
            "cfe",
            "my app.jar",
            "OwnMpj",
            "OwnMpj.class")
        .in(directory)
        .run()
        .outOrFail();
    Files.delete(directory.resolve("OwnMpj.class"));
    assertThat(job.with("-jar", "my app.jar").run().outOrFail())
        .contains("rank 0 of 2 got 41", "rank 1 of 2 got 40");
  }

  @Test
  void theDemoNeedsNoMpi() throws IOException {
    Path bin = Files.createDirectory(directory.resolve("bin"));
    for (String tool :
        "cat cksum cp dirname env find mkdir mktemp mv readlink rm sed sort touch".split(" ")) {
      Files.copy(Requires.program(tool), bin.resolve(tool));
    }
    String out =
        Command.of(TASKLIGHT, "demo")
            .in(directory)
            .env("PATH", bin.toString())
            .env("JAVA_HOME", System.getProperty("java.home"))
            .run()
            .outOrFail();
    assertThat(out)
        .contains("ranks: 2", "transport: tcp")
        .containsPattern("(?s)tasklight report.*Hot methods.*GEMM");
    Launching.assertWhole(directory.resolve("tasklight-demo"));
    assertThat(directory.resolve("tasklight-demo/trace.html")).content().contains("<html");
  }

  /** JDK 17 once crashed here, on a generated class in the archive that the script had made. */
  @Test
  void aSampledJobDerivesACodecUnderTheClassArchive() {
    Path trace = directory.resolve("sampled");
    Command.Result job =
        Command.of(TASKLIGHT, "run", "-np", 1, "--launcher", "local")
            .with(
                "--jvm-opt=-XX:+PrintCommandLineFlags", "--profile=trace(dir=" + trace + "),sample")
            .with("--example", "cholesky", "--n", 8, "--tile", 4)
            .run();

    assertThat(job.outOrFail()).contains("-XX:SharedArchiveFile=", "logdet");
    assertThat(job.err()).doesNotContain("without samples");
  }

  @Test
  void anExampleGetsTheSameJvmAsARankUnderRun() {
    List<String> flags =
        Stream.of("example chain --n 10", "run -np 1 --launcher local --example chain --n 10")
            .map(words -> Command.of(TASKLIGHT).with(List.of(words.split(" "))))
            .map(job -> job.env("TASKLIGHT_JAVA_OPTS", "-XX:+PrintCommandLineFlags -Xmx64m"))
            .map(job -> job.run().outOrFail().lines().filter(line -> line.contains("-XX:")))
            .map(lines -> lines.reduce((command, rank) -> rank).orElseThrow())
            .map(line -> line.replaceAll("-XX:MaxRAMPercentage=\\S+", ""))
            .toList();

    assertThat(flags.get(0))
        .contains("-XX:+DebugNonSafepoints", "-XX:Tier4InvocationThreshold=")
        .isEqualTo(flags.get(1));
  }

  @Test
  void aProgramsUsageErrorIsTheJobs() {
    Command.Result job = run("local").with("--example", "chain", "--n", "many").run();
    assertThat(job.exitCode()).isEqualTo(2);
    assertThat(job.err()).containsOnlyOnce("many");
  }

  @Test
  void doctorSaysWhatToInstall() {
    String found =
        Command.of(TASKLIGHT, "doctor")
            .env("MPJ_HOME", directory.toString())
            .env("TASKLIGHT_MPI_LIBRARY", "/nowhere/libmpi.so")
            .run()
            .outOrFail();
    assertThat(found)
        .containsPattern("JDK +\\d+")
        .containsPattern("Open MPI +missing.*/nowhere/libmpi.so.*\n +install openmpi-bin")
        .contains("no MPJ Express in " + directory);
  }
}
