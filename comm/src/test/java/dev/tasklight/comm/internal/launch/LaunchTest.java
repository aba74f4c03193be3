package dev.tasklight.comm.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.transport.Environment;
import dev.tasklight.comm.internal.transport.Exchange;
import dev.tasklight.comm.internal.transport.LibraryPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchTest {
  private static final String OPEN_MPI =
      "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_LOCAL_SIZE=4";
  private static final String SRUN =
      "SLURM_PROCID=6 SLURM_STEP_NUM_TASKS=7 SLURM_STEP_TASKS_PER_NODE=2(x3),1";

  static Map<String, String> variables(String assignments) {
    return Stream.of(assignments.split(" "))
        .collect(Collectors.toMap(pair -> pair.split("=")[0], pair -> pair.split("=")[1]));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "HOME=/ | NONE 0 1 1",
        "SLURM_PROCID=0 SLURM_NTASKS=4 SLURM_JOB_ID=9 | NONE 0 1 1",
        OPEN_MPI + " | OPEN_MPI 5 8 4",
        OPEN_MPI + " " + SRUN + " | OPEN_MPI 5 8 4",
        "PMI_RANK=1 PMI_SIZE=3 MPI_LOCALNRANKS=2 " + SRUN + " | HYDRA 1 3 2",
        SRUN + " SLURM_NODEID=2 | SRUN 6 7 2",
        SRUN + " SLURM_NODEID=3 PMI_RANK=6 PMI_SIZE=7 | SRUN 6 7 1",
        "PMI_FD=12 PMI_RANK=1 PMI_SIZE=3 | OTHER_PMI 1 3 0",
        "FLUX_TASK_RANK=1 FLUX_JOB_SIZE=3 PMI_RANK=1 PMI_SIZE=3 " + SRUN + " | FLUX 1 3 0",
        "PRTE_LAUNCHED=1 PMIX_RANK=1 " + SRUN + " | PRRTE 1 0 0",
        "TASKLIGHT_RANK=1 TASKLIGHT_RANKS=2 " + OPEN_MPI + " | LOCAL 1 2 2"
      })
  void theInnermostLauncherPlacesTheRank(String env, String expected) {
    Placement place = Placement.detect(Environment.of(variables(env)), List.of());
    assertThat(
            "%s %d %d %d"
                .formatted(
                    place.launcher(),
                    place.rank(),
                    place.ranks().orElse(0),
                    place.localRanks().orElse(0)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"1,3,smpdev", "1,#Number of Processes;3;#Protocol Switch Limit;131072,niodev"})
  void mpjrunsWordsAreNotTheProgramsArguments(String rank, String configuration, String device) {
    Launch launch = Launch.detect(Map.of(), new String[] {rank, configuration, device, "--n", "4"});
    assertThat(List.of(launch.rank(), launch.ranks())).containsExactly(1, 3);
    assertThat(launch.args()).containsExactly("--n", "4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "TASKLIGHT_RANKS=two TASKLIGHT_RANK=0 | TASKLIGHT_RANKS must be a whole number",
        "TASKLIGHT_RANKS=2 | TASKLIGHT_RANK must be",
        "TASKLIGHT_RANKS=2 TASKLIGHT_RANK=2 | rank 2 of 2",
        "PMI_PORT=a:1 PMI_ID=1 MPI_LOCALNRANKS=2 " + SRUN + " | leave out Hydra's -pmi-port",
        "PMI_PORT=a:1 PMI_ID=1 MV2_COMM_WORLD_SIZE=2 | in place of mpirun_rsh",
        "PALS_RANKID=1 PALS_APID=7 | (PALS_RANKID) but not the number of ranks",
        "PMI_RANK=1 | give each process TASKLIGHT_RANK"
      })
  void variablesThatMakeNoSenseAreNamed(String env, String message) {
    assertThatThrownBy(() -> Launch.detect(variables(env), new String[0]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void slurmsCrayShastaPlugInMeansMpich() {
    String shasta = SRUN + " PALS_APID=9.0 PALS_RANKID=6 PMI_RANK=6 PMI_SIZE=7";
    assertThat(Launch.detect(variables(shasta), new String[0]).servesPmi()).isTrue();
    assertThat(Launch.detect(variables(SRUN), new String[0]).servesPmi()).isFalse();
  }

  /** The first mask is the rank's own. */
  @ParameterizedTest
  @CsvSource({
    "0-63 0-63 0-63 0-63, 64, 0, 16",
    "0-15 16-31, 16, 0, 16",
    "0-31 0-31 32-63 32-63, 32, 0, 16",
    "0-2 0-2 0-2, 3, 0, 1",
    "0-8 0-8 0-8, 9, 0, 3",
    "0-7 4-11, 8, 0, 6",
    "0-1 0-1 0-1 0-1, 2, 0, 1",
    "0-63 0-63, 8, 0, 4",
    "0-63 0-63, 64, 5, 5"
  })
  void eachCoreIsDividedAmongTheRanksThatMayRunOnIt(
      String ranges, int usable, int granted, int workers) {
    List<BitSet> masks = Stream.of(ranges.split(" ")).map(LaunchTest::mask).toList();
    assertThat(new CoreShare(masks.get(0), masks, usable, granted).fairThreads())
        .isEqualTo(workers);
  }

  @Test
  void onlyALaunchersBindingIsWarnedOf() {
    CoreShare oneCore = new CoreShare(mask("0-0"), List.of(mask("0-0")), 1, 0);
    assertThat(oneCore.bindingCost(4, mask("0-63")).orElseThrow()).contains("1 core", "4 workers");
    assertThat(oneCore.bindingCost(1, mask("0-63"))).isEmpty();
    assertThat(oneCore.bindingCost(4, mask("0-0"))).isEmpty();
  }

  @Test
  void theLargestSeatFitsAWordOfAnExchange() {
    Seat seat = new Seat(Seat.ofThisProcess().host(), mask("0-1023"));
    assertThat(seat.toWord()).hasSizeLessThanOrEqualTo(Exchange.LONGEST_WORD).doesNotContain("=");
    assertThat(Seat.parse(seat.toWord())).isEqualTo(seat);
  }

  @Test
  void anEarlierDirectoryBeatsAnEarlierName(@TempDir Path root) throws IOException {
    List<String> files =
        List.of("own/lib/libmpi.so.12", "module/libmpi.so.12", "system/libmpich.so.12");
    for (String file : files) {
      Files.createDirectories(root.resolve(file).getParent());
      Files.createFile(root.resolve(file));
    }
    Environment env =
        Environment.of(Map.of("LD_LIBRARY_PATH", root + "/module:" + root + "/system"));
    LibraryPath path = LibraryPath.beside(Optional.of(root.resolve("own/bin/mpirun")), env);
    assertThat(path.find(List.of("libmpich.so.12", "libmpi.so.12")))
        .containsExactlyElementsOf(files.stream().map(file -> root + "/" + file).toList());
  }

  private static BitSet mask(String range) {
    String[] ends = range.split("-");
    BitSet cores = new BitSet();
    cores.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[1]) + 1);
    return cores;
  }
}
