package dev.tasklight.comm.internal.launch;

import dev.tasklight.comm.internal.transport.Environment;
import dev.tasklight.comm.internal.transport.mpj.MpjWorld;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a rank stands in its job, by each launcher's conventions.
 *
 * @param launcherWords how many leading arguments are the launcher's
 */
record Placement(Launcher launcher, int rank, int ranks, int localRanks, int launcherWords) {
  Placement {
    if (rank >= ranks || localRanks < 1 || localRanks > ranks) {
      throw new IllegalArgumentException(
          ("the launcher calls this rank " + rank + " of " + ranks)
              + (", with " + localRanks + " on this host, which cannot be"));
    }
  }

  /** An inner launcher inherits an outer one's variables, so the innermost kinds come first. */
  static Placement detect(Environment env, List<String> args) {
    if (isFromMpjrun(args)) {
      return mpjrun(args);
    }
    return MpjWorld.find().map(Placement::inMpjWorld).orElseGet(() -> fromVariables(env));
  }

  private static Placement inMpjWorld(MpjWorld world) {
    int local = MpjWorld.isMulticoreThread() ? world.ranks() : 1;
    return new Placement(Launcher.MPJRUN, world.rank(), world.ranks(), local, 0);
  }

  private static Placement fromVariables(Environment env) {
    if (env.has(Launch.RANKS_VARIABLE)) {
      int ranks = env.number(Launch.RANKS_VARIABLE);
      int local = env.number(Launch.LOCAL_RANKS_VARIABLE, ranks);
      return new Placement(Launcher.LOCAL, env.number(Launch.RANK_VARIABLE), ranks, local, 0);
    }
    if (env.has("OMPI_COMM_WORLD_SIZE")) {
      return named(env, Launcher.OPEN_MPI, "OMPI_COMM_WORLD_", "OMPI_COMM_WORLD_LOCAL_SIZE");
    }
    if (env.has("PMI_SIZE") && env.has("MPI_LOCALNRANKS")) {
      return named(env, Launcher.HYDRA, "PMI_", "MPI_LOCALNRANKS");
    }
    // A batch script has SLURM_PROCID and SLURM_NTASKS too, but only srun's tasks have this.
    if (env.has("SLURM_STEP_NUM_TASKS")) {
      int ranks = env.number("SLURM_STEP_NUM_TASKS");
      int local =
          tasksOnNode(
              env.variable("SLURM_STEP_TASKS_PER_NODE").orElse(""), env.number("SLURM_NODEID", 0));
      return new Placement(Launcher.SRUN, env.number("SLURM_PROCID"), ranks, local, 0);
    }
    if (env.has("PMI_SIZE")) {
      return named(env, Launcher.OTHER_PMI, "PMI_", "PMI_LOCAL_SIZE");
    }
    if (env.has("PMIX_RANK")) {
      throw new IllegalArgumentException(
          "this PMIx launcher does not say how many ranks there are; use mpirun or srun");
    }
    return new Placement(Launcher.NONE, 0, 1, 1, 0);
  }

  private static Placement named(Environment env, Launcher launcher, String prefix, String local) {
    return new Placement(
        launcher,
        env.number(prefix + "RANK"),
        env.number(prefix + "SIZE"),
        env.number(local, 1),
        0);
  }

  /** MPJ Express puts {@code RANK CONFIGURATION DEVICE} first. */
  private static boolean isFromMpjrun(List<String> args) {
    return args.size() >= 3
        && List.of("smpdev", "niodev").contains(args.get(2))
        && args.get(0).matches("[0-9]{1,9}");
  }

  private static Placement mpjrun(List<String> args) {
    Matcher size = Pattern.compile("(?:#Number of Processes;)?([0-9]{1,9})").matcher(args.get(1));
    if (!size.lookingAt()) {
      throw new IllegalArgumentException("mpjrun gave no number of ranks in '" + args.get(1) + "'");
    }
    int ranks = Integer.parseInt(size.group(1));
    int local = args.get(2).equals("smpdev") ? ranks : 1;
    return new Placement(Launcher.MPJRUN, Integer.parseInt(args.get(0)), ranks, local, 3);
  }

  /** Reads Slurm's {@code 2(x3),1}: two tasks on each of three nodes, then one. */
  private static int tasksOnNode(String counts, int node) {
    Matcher group = Pattern.compile("([0-9]+)(?:\\(x([0-9]+)\\))?").matcher(counts);
    for (int nodesSeen = 0; group.find(); ) {
      nodesSeen += group.group(2) == null ? 1 : Integer.parseInt(group.group(2));
      if (node < nodesSeen) {
        return Integer.parseInt(group.group(1));
      }
    }
    return 1;
  }
}
