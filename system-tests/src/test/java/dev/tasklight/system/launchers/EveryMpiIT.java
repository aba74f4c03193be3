package dev.tasklight.system.launchers;

import static dev.tasklight.system.support.Launching.TASKLIGHT;
import static dev.tasklight.system.support.Launching.program;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.tasklight.World;
import dev.tasklight.system.support.Launching;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What a job gets from each MPI, on a host with an outward interface and a memory limit of 2 GiB.
 * It tests Debian's MPIs, or conda-forge's when {@code system-tests/launchers} runs it.
 */
class EveryMpiIT {
  private static final String CONDA = "launchers";

  /** Tags the tests that only that script runs. */
  private static final String ONLY_CONDA = "conda";

  /** Has each rank count 8 cores in its mask, so that a share shows on a small machine too. */
  private static final String JVM = Launching.QUICK_JVM + " -XX:ActiveProcessorCount=8";

  @TempDir static Path directory;
  private static Sandbox host;

  /**
   * An installed MPI.
   *
   * @param version what its libmpi calls itself
   * @param binding the words that make its launcher bind each rank to a core of its own
   */
  record Mpi(String mpirun, String version, String binding) {
    /**
     * Intel's launcher gives each rank a part of the host to itself, and the others share it all.
     */
    String workers() {
      return version.startsWith("Intel") ? "8 workers" : "4 workers";
    }

    String prefix() {
      return mpirun.contains("/") ? Path.of(mpirun).getParent().getParent() + "/" : "";
    }

    @Override
    public String toString() {
      return version;
    }
  }

  static Stream<Mpi> mpis() {
    String openMpi = "--allow-run-as-root --use-hwthread-cpus --bind-to hwthread";
    if (System.getProperty(CONDA) == null) {
      Stream.of("mpirun.openmpi", "mpirun.mpich").forEach(Requires::program);
      return Stream.of(
          new Mpi("mpirun.openmpi", "Open MPI v", openMpi),
          new Mpi("mpirun.mpich", "MPICH Version", "-bind-to hwthread"));
    }
    return Stream.of(
        new Mpi(conda("openmpi/bin/mpirun"), "Open MPI v5", openMpi),
        new Mpi(conda("mpich/bin/mpirun"), "MPICH Version: 5", "-bind-to hwthread"),
        new Mpi(conda("impi_rt/bin/mpirun"), "Intel(R) MPI Library 2021", "-genv I_MPI_PIN on"),
        new Mpi(conda("mvapich/bin/mpirun"), "MVAPICH Version: 4", "-bind-to hwthread"));
  }

  static Stream<Arguments> mpisAndTransports() {
    return mpis().flatMap(mpi -> Stream.of(Arguments.of(mpi, "mpi"), Arguments.of(mpi, "tcp")));
  }

  private static String conda(String file) {
    return Path.of(System.getProperty(CONDA), file).toString();
  }

  @BeforeAll
  static void startHost() throws InterruptedException {
    Requires.program("ss");
    Requires.that(Runtime.getRuntime().availableProcessors() > 1, "one core cannot be divided");
    host = new Sandbox("one-host", directory);
  }

  @AfterAll
  static void stopHost() {
    if (host != null) {
      host.close();
    }
  }

  private static Command inside(Object... words) {
    return host.command(words).env("TASKLIGHT_JAVA_OPTS", JVM);
  }

  private static Command run(String launcher) {
    return inside(TASKLIGHT, "run", "-np", 2, "--launcher", launcher);
  }

  @ParameterizedTest
  @MethodSource("mpisAndTransports")
  void aJobGetsItsShareAndItsOwnLibrariesAndStaysOnLoopback(Mpi mpi, String transport)
      throws IOException {
    Path trace = Files.createTempDirectory(directory, "trace");
    String out =
        run(mpi.mpirun())
            .with("--transport", transport, "--profile=trace(dir=" + trace + ")")
            .with(program(Inspects.class))
            .run()
            .outOrFail();
    assertThat(out).contains("2 ranks over " + transport + ", " + mpi.workers() + ", 768 MiB");
    List<String> libraries = out.lines().filter(line -> line.startsWith("/")).toList();
    assertThat(libraries).allMatch(file -> file.startsWith(mpi.prefix()));
    assertThat(libraries.stream().anyMatch(file -> file.contains("/libmpi")))
        .isEqualTo(transport.equals("mpi"));
    assertOnLoopback(out);
    Launching.assertWhole(trace);
  }

  /** The launcher's own port cannot be confined, and Hydra's ranks inherit that socket. */
  private static void assertOnLoopback(String out) {
    List<String> ports = out.lines().filter(line -> line.startsWith("LISTEN")).toList();
    assertThat(ports).isNotEmpty();
    assertThat(ports)
        .filteredOn(line -> !line.matches(".*\"(mpirun|mpiexec|prterun|hydra_pmi_proxy).*"))
        .allMatch(line -> line.contains(" 127.0.0.1:"));
  }

  @ParameterizedTest
  @MethodSource("mpis")
  void doctorReportsWhatAJobGets(Mpi mpi) {
    assertThat(inside(TASKLIGHT, "doctor", "--launcher", mpi.mpirun()).run().outOrFail())
        .contains("transport       mpi", "library         " + mpi.version())
        .containsPattern("library .*, \\Q" + mpi.prefix() + "\\E")
        .containsPattern("rank 1 +" + mpi.workers() + ", a heap of 805 MB, on node0");
  }

  @ParameterizedTest
  @MethodSource("mpis")
  void aBoundRankKeepsAllItsCores(Mpi mpi) throws IOException {
    Path trace = Files.createTempDirectory(directory, "trace");
    // Intel's mpirun script would run the first mpiexec.hydra on the PATH.
    String out =
        inside(mpi.mpirun().replace("impi_rt/bin/mpirun", "impi_rt/bin/mpiexec"))
            .with(List.of(mpi.binding().split(" ")), "-np", 2, TASKLIGHT, "example", "cholesky")
            .with("--n", 256, "--tile", 64, "--profile=trace(dir=" + trace + ")")
            .run()
            .outOrFail();
    assertThat(out).contains("ranks: 2", "transport: mpi");
    assertThat(Launching.json("report", trace).get("workers").asInt()).isEqualTo(2 * 8);
    Launching.assertWhole(trace);
  }

  @Test
  void ranksOnNamedHostsSizeTheirHeapsWhereTheyRun() {
    Requires.program("mpirun.openmpi");
    Command job =
        run("mpirun.openmpi").with("--launcher-opt", "--host", "--launcher-opt", "10.9.0.1:2");
    assertThat(job.with(program(Inspects.class)).run().outOrFail()).contains("4 workers, 768 MiB");
  }

  @ParameterizedTest
  @MethodSource("mpis")
  @Tag(ONLY_CONDA)
  void aJobThatNamesOnlyItsOwnHostStaysOnLoopback(Mpi mpi) {
    Command job = run(mpi.mpirun()).with("--launcher-opt", "-host", "--launcher-opt", "node0");
    assertOnLoopback(job.with(program(Inspects.class)).run().outOrFail());
  }

  @Test
  void anAnalysisTakesHalfOfTheJobsMemory() {
    Command report = inside(TASKLIGHT, "report", "--help");
    assertThat(report.env("TASKLIGHT_JAVA_OPTS", "-XX:+PrintFlagsFinal").run().outOrFail())
        .containsPattern(" MaxHeapSize += " + (1 << 30) + " ");
  }

  @Test
  void aLauncherThatCannotBeJoinedIsRefused() {
    Command.Result job =
        inside(
                Requires.program("mpirun.mpich"),
                "-pmi-port",
                "-np",
                2,
                TASKLIGHT,
                "example",
                "chain")
            .run();
    assertThat(job.exitCode()).isNotZero();
    assertThat(job.err()).contains("leave out Hydra's -pmi-port");
  }

  @ParameterizedTest
  @CsvSource({"mpi", "tcp"})
  @Tag(ONLY_CONDA)
  void prterunTellsTheSizeThroughPmix(String transport) {
    Command job = run(conda("openmpi/bin/prterun")).with("--transport", transport);
    assertThat(job.with(program(Inspects.class)).run().outOrFail())
        .contains("2 ranks over " + transport + ", 4 workers, 768 MiB");
  }

  /** Like Flux, gforker sets only PMI_FD, PMI_RANK and PMI_SIZE. */
  @Test
  @Tag(ONLY_CONDA)
  void ranksThatAreNotToldOfTheirNeighboursFindThem() {
    String out =
        inside(conda("mpich/bin/mpiexec.gforker"), "-n", 2, Command.javaLine())
            .with(List.of(JVM.split(" ")), Inspects.class.getName(), "--transport", "tcp")
            .run()
            .outOrFail();
    assertThat(out)
        .contains("2 ranks over tcp, 4 workers", " 127.0.0.1:")
        .doesNotContain("10.9.0.1");
  }

  /** Rank 0 prints what it has got, its libmpi and libpmix, and the host's open ports. */
  public static final class Inspects {
    public static void main(String[] args) throws IOException {
      try (World world = World.init(args)) {
        world.barrier();
        if (world.rank() == 0) {
          long heap =
              Long.parseLong(
                  ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                      .getVMOption("MaxHeapSize")
                      .getValue());
          System.out.printf(
              "%d ranks over %s, %d workers, %d MiB%n",
              world.ranks(), world.transport(), world.threads(), heap >> 20);
          Files.readAllLines(Path.of("/proc/self/maps")).stream()
              .filter(line -> line.matches(".*/lib(mpi|mpich|pmix)\\.so.*"))
              .map(line -> line.substring(line.indexOf('/')))
              .distinct()
              .forEach(System.out::println);
          byte[] ports = new ProcessBuilder("ss", "-Hltnp").start().getInputStream().readAllBytes();
          System.out.print(new String(ports, StandardCharsets.UTF_8));
        }
        world.barrier();
      }
    }
  }
}
