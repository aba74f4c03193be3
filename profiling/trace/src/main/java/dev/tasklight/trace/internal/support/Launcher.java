package dev.tasklight.trace.internal.support;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The kinds of program that start ranks, and the variables that each sets. The runtime, the
 * recorder, the command and its script all learn of launchers here.
 *
 * <p>A launcher that runs inside another inherits the outer one's variables. So the kinds are tried
 * in this order, in which those that run inside a Slurm job come before srun.
 */
public enum Launcher {
  /** {@code tasklight run --launcher local}, or a script that sets the same variables. */
  LOCAL("local processes", "", "TASKLIGHT_RANK", "TASKLIGHT_RANKS", "TASKLIGHT_LOCAL_RANKS"),
  OPEN_MPI(
      "Open MPI's mpirun",
      "",
      "OMPI_COMM_WORLD_RANK",
      "OMPI_COMM_WORLD_SIZE",
      "OMPI_COMM_WORLD_LOCAL_SIZE"),
  /** The mpirun of MPICH, MVAPICH and Intel MPI. */
  HYDRA("Hydra", "MPI_LOCALNRANKS", "PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"),
  /** Hydra with {@code -pmi-port}, and MVAPICH2's mpirun_rsh. Ranks cannot join it. */
  PMI_PORT("PMI on a TCP port", "PMI_PORT", "PMI_ID", "", ""),
  /** PRRTE's prterun and prun, which tell the size only through PMIx. */
  PRRTE("PRRTE", "PRTE_LAUNCHED", "PMIX_RANK", "", ""),
  FLUX("Flux", "FLUX_TASK_RANK", "FLUX_TASK_RANK", "FLUX_JOB_SIZE", ""),
  /** A batch script has SLURM_PROCID and SLURM_NTASKS too, but not the step's size. */
  SRUN("srun", "", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE"),
  OTHER_PMI("a PMI launcher", "", "PMI_RANK", "PMI_SIZE", "PMI_LOCAL_SIZE"),
  OTHER_PMIX("a PMIx launcher", "", "PMIX_RANK", "", "PALS_LOCAL_SIZE"),
  /** HPE's PALS when it serves neither PMI's variables nor PMIx. Ranks cannot join it. */
  PALS("PALS", "", "PALS_RANKID", "", "PALS_LOCAL_SIZE"),
  /** Whatever else gives a rank and no size. Ranks cannot join it. */
  RANK_ONLY("an unknown launcher", "", "PMI_RANK", "", ""),
  /** MPJ Express's launcher, which passes arguments instead of variables. */
  MPJRUN("mpjrun", "", "", "", ""),
  /** Plain {@code java}: the job is this one process. */
  NONE("none", "", "", "", "");

  private static final Pattern SLURM_COUNT =
      Pattern.compile("([0-9]{1,9})(?:\\(x([0-9]{1,9})\\))?");

  /** What to call it in a message. */
  public final String title;

  /** The variable with a process's rank. This name and the next two are empty if there is none. */
  public final String rankVariable;

  public final String sizeVariable;
  public final String localSizeVariable;

  /** A variable that tells this launcher from a later one that gives the rank in the same way. */
  private final String mark;

  Launcher(String title, String mark, String rank, String size, String localSize) {
    this.title = title;
    this.mark = mark;
    this.rankVariable = rank;
    this.sizeVariable = size;
    this.localSizeVariable = localSize;
  }

  /** The innermost launcher that has left its variables in this environment. */
  public static Launcher of(Map<String, String> env) {
    for (Launcher launcher : values()) {
      String sign = launcher.sizeVariable.isEmpty() ? launcher.rankVariable : launcher.sizeVariable;
      if (has(env, sign) && (launcher.mark.isEmpty() || has(env, launcher.mark))) {
        return launcher;
      }
    }
    return NONE;
  }

  /** The variables by which this launcher tells a process its place in a job. */
  public List<String> variables() {
    String others =
        switch (this) {
          case LOCAL -> "TASKLIGHT_RENDEZVOUS TASKLIGHT_JOB_ID";
          case OPEN_MPI, PRRTE, OTHER_PMIX -> "PMIX_RANK PMIX_NAMESPACE";
          case HYDRA, OTHER_PMI -> "PMI_FD";
          case FLUX -> "FLUX_JOB_ID";
          case SRUN -> "SLURM_STEP_ID";
          case PMI_PORT, PALS, RANK_ONLY, MPJRUN, NONE -> "";
        };
    return Stream.concat(
            Stream.of(mark, rankVariable, sizeVariable, localSizeVariable),
            Stream.of(others.split(" ")))
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /**
   * The ranks on this host, this one included; empty if the launcher does not say.
   *
   * @throws IllegalArgumentException if its variable is not a number
   */
  public OptionalInt localRanks(Map<String, String> env) {
    String name = this == LOCAL && !has(env, localSizeVariable) ? sizeVariable : localSizeVariable;
    if (!has(env, name)) {
      return this == NONE ? OptionalInt.of(1) : OptionalInt.empty();
    }
    String text = env.getOrDefault(name, "");
    if (this == SRUN) {
      return tasksOnNode(text, Quantities.count(env.getOrDefault("SLURM_NODEID", "")).orElse(0));
    }
    OptionalInt count = Quantities.count(text);
    if (count.isEmpty()) {
      throw new IllegalArgumentException(name + " must be a whole number, not '" + text + "'");
    }
    return count;
  }

  /** The batch system's or else the launcher's name for the job; empty if there is none. */
  public static String jobId(Map<String, String> env) {
    return Stream.of(
            "FLUX_JOB_ID",
            "SLURM_JOB_ID",
            "PBS_JOBID",
            "LSB_JOBID",
            "TASKLIGHT_JOB_ID",
            "PMIX_NAMESPACE")
        .map(name -> env.getOrDefault(name, ""))
        .filter(id -> !id.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** Reads Slurm's {@code 2(x3),1}: two tasks on each of three nodes, then one. */
  private static OptionalInt tasksOnNode(String counts, int node) {
    Matcher group = SLURM_COUNT.matcher(counts);
    for (long nodesSeen = 0; group.find(); ) {
      nodesSeen += group.group(2) == null ? 1 : Integer.parseInt(group.group(2));
      if (node < nodesSeen) {
        return OptionalInt.of(Integer.parseInt(group.group(1)));
      }
    }
    return OptionalInt.empty();
  }

  private static boolean has(Map<String, String> env, String name) {
    return !env.getOrDefault(name, "").isEmpty();
  }
}
