package dev.tasklight.cli.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.cli.internal.Main;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
  @TempDir Path directory;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int run(String words) {
    return Main.execute(new PrintWriter(out), new PrintWriter(err), ("run " + words).split(" "));
  }

  private String dryRun(String words) {
    assertThat(run("--dry-run " + words)).as("%s", err).isZero();
    return out.toString();
  }

  @Test
  void memoryIsDividedAndAllAfterTheProgramIsItsOwn() {
    assertThat(
            dryRun(
                    "-np 3 --launcher local --threads 2 --profile=trace(dir=it's) --example chain -np 9 --help")
                .lines())
        .hasSize(3)
        .allSatisfy(
            line ->
                assertThat(line)
                    .contains(
                        "-XX:MaxRAMPercentage=25.00",
                        "-Dtasklight.threads=2",
                        "'-Dtasklight.profile=trace(dir=it'\\''s)'")
                    .endsWith("Workloads chain -np 9 --help"));
  }

  @Test
  void anOptionOfTheJvmIsAnsweredWithTheWayToPassIt() {
    assertThat(run("-np 2 -Dtasklight.checked=true --example chain")).isEqualTo(2);
    assertThat(err.toString()).contains("put --jvm-opt before it");
  }

  @Test
  void aBareProfileLeavesTheClassAlone() {
    String main = Main.class.getName();
    assertThat(dryRun("-np 1 --launcher local -cp target/classes --profile " + main + " --x"))
        .contains("-Dtasklight.profile=trace ")
        .endsWith(main + " --x\n");
  }

  @Test
  void theUsersCollectorReplacesOurs() {
    assertThat(
            dryRun("-np 1 --launcher local --jvm-opt -XX:+UseZGC --jvm-opt=-Xmx1g --example chain"))
        .contains("-XX:+UseZGC -Xmx1g")
        .doesNotContain("UseParallelGC");
  }

  @Test
  void oneHostStaysOnLoopback() {
    Requires.program("mpirun.openmpi");
    assertThat(dryRun("-np 2 --launcher mpirun.openmpi --example chain"))
        .contains("--bind-to none", "--oversubscribe", "OMPI_MCA_btl=self,vader");
  }

  @Test
  void soDoesAJobThatNamesThisHost() {
    Requires.program("mpirun.openmpi");
    String host = Command.of("uname", "-n").run().outOrFail().strip();
    String options = "--launcher mpirun.openmpi --launcher-opt --host --launcher-opt " + host;
    assertThat(dryRun("-np 2 " + options + " --example chain")).contains("OMPI_MCA_btl=self,vader");
  }

  @Test
  void namedHostsEachGiveTheirOwnMemory() throws IOException {
    Requires.program("mpirun.openmpi");
    Path hosts =
        Files.writeString(directory.resolve("hosts"), "# ours\r\na slots=2\r\n\r\nb:2\r\n");
    assertThat(
            dryRun(
                "-np 4 --launcher mpirun.openmpi --launcher-opt --hostfile --launcher-opt "
                    + hosts
                    + " --example chain"))
        .contains("--hostfile " + hosts, RankOptions.class.getName())
        .doesNotContain("OMPI_MCA", "MaxRAMPercentage");
  }

  @ParameterizedTest
  @CsvSource({"PRTE_MCA_prte_default_hostfile", "I_MPI_HYDRA_HOST_FILE", "HYDRA_HOST_FILE"})
  void aUsersDefaultHostFileTakesTheJobOffLoopback(String variable) throws IOException {
    Path hosts = Files.writeString(directory.resolve("hosts"), "localhost slots=2\n");
    Job job = jobIn(Map.of(variable, hosts.toString()));
    assertThat(Hosts.areOnlyThisOne(job, directory)).isTrue();
    Files.writeString(hosts, "localhost\nb\n");
    assertThat(Hosts.areOnlyThisOne(job, directory)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"PRTE_MCA_prte_default_dash_host", "OMPI_MCA_orte_default_dash_host"})
  void aDefaultListOfHostsCountsToo(String variable) {
    assertThat(Hosts.areOnlyThisOne(jobIn(Map.of(variable, "localhost")), directory)).isTrue();
    assertThat(Hosts.areOnlyThisOne(jobIn(Map.of(variable, "localhost,b")), directory)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({".openmpi/mca-params.conf", ".prte/mca-params.conf", "etc/prte-mca-params.conf"})
  void soDoesAFileOfParameters(String name) throws IOException {
    Path hosts = Files.writeString(directory.resolve("hosts"), "b slots=2\n");
    Path parameters = directory.resolve(name);
    Files.createDirectories(parameters.getParent());
    Job job = jobIn(Map.of("HOME", directory.toString()));
    Files.writeString(parameters, "btl = ^openib\n# prte_default_hostfile = " + hosts);
    assertThat(Hosts.areOnlyThisOne(job, directory)).isTrue();
    Files.writeString(parameters, "btl = ^openib\nprte_default_hostfile = " + hosts + " \n");
    assertThat(Hosts.areOnlyThisOne(job, directory)).isFalse();
  }

  private static Job jobIn(Map<String, String> env) {
    return new Job(2, Program.example(List.of()), List.of(), List.of(), env);
  }

  @ParameterizedTest
  @CsvSource({"(null), true", "none, true", "cray_shasta, false"})
  void srunKeepsTheSitesPlugIn(String mpiDefault, boolean weChoose) throws IOException {
    Path srun = Files.writeString(directory.resolve("srun"), "#!/bin/sh\necho pmix\n");
    Path scontrol =
        Files.writeString(
            directory.resolve("scontrol"),
            "#!/bin/sh\necho 'MpiDefault     = " + mpiDefault + "'\n");
    assertThat(srun.toFile().setExecutable(true) && scontrol.toFile().setExecutable(true)).isTrue();
    assertThat(dryRun("-np 2 --launcher " + srun + " --example chain").contains("--mpi="))
        .isEqualTo(weChoose);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--example chain -np 2 | -np N, before the program",
        "-np 0 --example chain | -np must be at least 1",
        "-np two --example chain | two",
        "-np 2 | name one program",
        "-np 2 --example | --example needs a NAME",
        "-np 2 --launcher ssh --example chain | unknown launcher",
        "-np 2 --launcher /nowhere/mpirun --example chain | found no /nowhere/mpirun",
        "-np 2 --transport udp --example chain | unknown transport",
        "-np 2 --profile=trcae --example chain | trcae",
        "-np 2 --example nothing | unknown example",
        "-np 2 --threads 0 --example chain | --threads must be at least 1",
        "-np 2 --frobnicate --example chain | --frobnicate",
        "-np 2 -cp /nowhere Missing | found no class Missing in /nowhere",
        "-np 2 -cp /nowhere Missing.class | not its file",
        "-np 2 -cp /nowhere classes/Missing | not its file",
        "-np 2 -cp /nowhere Missing.java | there is no file Missing.java",
        "-np 2 Missing.java | there is no file Missing.java",
        "-np 2 Paths | if Paths is yours, put -cp PATH before it",
        "-np 2 cholesky | put --example before cholesky",
        "-np 2 solver.jar | put -jar before solver.jar",
        "-np 2 --profile report --example chain | 'report' was taken for the program",
        "-np 2 -cp /nowhere --profile report Paths | --profile=CONFIG",
        "-np 2 --profile trace(dri=out) --example chain | --profile=CONFIG",
        "-np 2 --profile Paths | put -cp PATH before it",
        "-np 2 --hostfile hosts --example chain | put --launcher-opt before it",
        "-np 2 --mpi=pmi2 --example chain | put --launcher-opt before it",
        "-np 2 -jar /nowhere.jar | there is no file /nowhere.jar",
        "-np 2 -jar pom.xml | cannot read pom.xml as a jar"
      })
  void badUsageIsExplainedBeforeAnythingStarts(String words, String message) {
    assertThat(run(words)).isEqualTo(2);
    assertThat(err.toString()).contains(message).doesNotContain("\tat ");
    assertThat(err.toString().lines()).hasSizeLessThanOrEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"137, exit code 137 (signal 9)", "255, exit code 255"})
  void anExitCodeIsCalledASignalOnlyIfItCanBeOne(int code, String message) throws IOException {
    Path launcher =
        Files.writeString(directory.resolve("mpirun"), "#!/bin/sh\nexit " + code + "\n");
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    assertThat(run("-np 2 --launcher " + launcher + " --example chain")).isEqualTo(1);
    assertThat(err.toString()).endsWith(message + "\n");
  }
}
