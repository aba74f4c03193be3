package dev.tasklight.comm.internal.launch;

import dev.tasklight.comm.internal.transport.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.IntSupplier;

/**
 * Divides a host's cores among its ranks.
 *
 * @param usable the cores that this process may run on
 * @param online the cores of the whole host
 */
record CoreShare(Environment env, int usable, IntSupplier online) {
  static CoreShare ofThisProcess(Environment env) {
    return new CoreShare(env, Runtime.getRuntime().availableProcessors(), CoreShare::onlineCores);
  }

  int fairThreads(int localRanks) {
    int share = isSrunTask() ? env.number("SLURM_CPUS_PER_TASK", 0) : 0;
    return Math.max(1, Math.min(usable, share > 0 ? share : pool() / localRanks));
  }

  int workersPerCore(int workers, int localRanks) {
    return Math.max(workers / usable, workers * localRanks / Math.max(1, pool()));
  }

  Optional<String> warning(int workers) {
    if (workers <= usable || !isBound() || usable >= online.getAsInt()) {
      return Optional.empty();
    }
    String remedy = isSrunTask() ? "srun --cpus-per-task=" + workers : "mpirun --bind-to none";
    return Optional.of(
        ("the launcher bound this rank to " + usable + (usable == 1 ? " core" : " cores"))
            + (", which its " + workers + " workers must share; try " + remedy));
  }

  /** Unbound ranks all see the same cores. Bound ones may still overlap, as on a socket. */
  private int pool() {
    return isBound() ? env.number("SLURM_CPUS_ON_NODE", online.getAsInt()) : usable;
  }

  private boolean isBound() {
    return env.has("OMPI_MCA_orte_bound_at_launch")
        || env.has("PRTE_BOUND_AT_LAUNCH")
        || env.variable("HYDRA_USER_PROVIDED_BINDING").orElse("0").equals("1")
        || isSrunTask();
  }

  private boolean isSrunTask() {
    return env.has("SLURM_STEP_NUM_TASKS")
        && !env.has("OMPI_COMM_WORLD_SIZE")
        && !env.has("MPI_LOCALNRANKS");
  }

  private static int onlineCores() {
    try {
      int cores = 0;
      String ranges = Files.readString(Path.of("/sys/devices/system/cpu/online")).strip();
      for (String range : ranges.split(",", -1)) {
        String[] ends = range.split("-", -1);
        cores += Integer.parseInt(ends[ends.length - 1]) - Integer.parseInt(ends[0]) + 1;
      }
      return cores;
    } catch (IOException | NumberFormatException e) {
      return Runtime.getRuntime().availableProcessors();
    }
  }
}
