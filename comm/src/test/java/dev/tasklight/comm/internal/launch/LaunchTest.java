package dev.tasklight.comm.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.transport.Environment;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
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
        "PMI_RANK=1 PMI_SIZE=3 | OTHER_PMI 1 3 1",
        "TASKLIGHT_RANK=1 TASKLIGHT_RANKS=2 " + OPEN_MPI + " | LOCAL 1 2 2"
      })
  void theInnermostLauncherPlacesTheRank(String env, String expected) {
    Launch launch = Launch.detect(variables(env), new String[0]);
    assertThat(
            launch.launcher()
                + " "
                + launch.rank()
                + " "
                + launch.ranks()
                + " "
                + launch.localRanks())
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
        "PMIX_RANK=0 | how many ranks"
      })
  void variablesThatMakeNoSenseAreNamed(String env, String message) {
    assertThatThrownBy(() -> Launch.detect(variables(env), new String[0]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "HOME=/, 64, 4, 16",
    "HOME=/, 8, 4, 2",
    "HOME=/, 2, 16, 1",
    "OMPI_MCA_orte_bound_at_launch=1, 1, 2, 1",
    "OMPI_MCA_orte_bound_at_launch=1, 32, 8, 8",
    "HYDRA_USER_PROVIDED_BINDING=1, 4, 4, 4",
    "SLURM_STEP_NUM_TASKS=4 SLURM_CPUS_ON_NODE=12, 12, 4, 3",
    "SLURM_STEP_NUM_TASKS=4 SLURM_CPUS_PER_TASK=5, 64, 4, 5"
  })
  void ranksShareAHostOf64Cores(String env, int usable, int localRanks, int workers) {
    CoreShare share = new CoreShare(Environment.of(variables(env)), usable, () -> 64);
    assertThat(share.fairThreads(localRanks)).isEqualTo(workers);
    assertThat(share.warning(workers)).isEmpty();
  }

  @Test
  void onlyALaunchersBindingIsWarnedOf() {
    Environment bound = Environment.of(variables("OMPI_MCA_orte_bound_at_launch=1"));
    assertThat(new CoreShare(bound, 1, () -> 64).warning(4).orElseThrow())
        .contains("1 core", "4 workers", "--bind-to none");
    assertThat(new CoreShare(Environment.of(Map.of()), 1, () -> 64).warning(4)).isEmpty();
  }
}
