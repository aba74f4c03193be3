package dev.tasklight.comm.internal.launch;

import dev.tasklight.trace.internal.support.ProcessEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tells the variables that a launcher set for this process from those that it inherited from a
 * rank. A wrapper script passes on the launcher's variables just as a rank does, so the difference
 * is whether an ancestor that has the same ones has joined a job with them.
 */
final class Ancestry {
  private static final List<String> LOCAL =
      List.of(
          Launch.RANK_VARIABLE,
          Launch.RANKS_VARIABLE,
          Launch.LOCAL_RANKS_VARIABLE,
          "TASKLIGHT_RENDEZVOUS",
          "TASKLIGHT_JOB_ID");
  private static final List<String> PMIX =
      List.of("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMIX_NAMESPACE");
  private static final List<String> PMI =
      List.of("PMI_RANK", "PMI_SIZE", "PMI_FD", "MPI_LOCALNRANKS");
  private static final List<String> SLURM =
      List.of("SLURM_PROCID", "SLURM_STEP_ID", "SLURM_STEP_NUM_TASKS");

  /** Each group is kept or dropped whole, since a rank may start a launcher of any kind. */
  private static final List<List<String>> GROUPS = List.of(LOCAL, PMIX, PMI, SLURM);

  private final ProcessEntry self = new ProcessEntry(ProcessHandle.current());
  private final Map<String, String> own = self.variables();

  /** Returns this process's environment without what came from a rank among its ancestors. */
  Map<String, String> withoutInherited(Map<String, String> environment) {
    Map<String, String> kept = new HashMap<>(environment);
    List<List<String>> shared = new ArrayList<>(GROUPS);
    shared.removeIf(group -> group.stream().noneMatch(own::containsKey));
    ProcessEntry ancestor = self;
    while (!shared.isEmpty() && (ancestor = ancestor.parent().orElse(null)) != null) {
      Map<String, String> theirs = ancestor.variables();
      shared.removeIf(group -> !isShared(group, theirs));
      // Hydra's variables name no job, so those of an inner mpirun can equal the outer one's.
      if (ancestor.name().endsWith("pmi_proxy")) {
        shared.remove(PMI);
      }
      if (!shared.isEmpty() && ancestor.isRank()) {
        shared.forEach(group -> group.forEach(kept::remove));
        break;
      }
    }
    return kept;
  }

  /**
   * Finds the rank whose place this process's variables describe, if this process was started in
   * the background and so has lost its ancestors.
   */
  Optional<ProcessEntry> holderOfPlace() {
    Optional<ProcessEntry> starter = self.parent();
    while (starter.isPresent() && hasSamePlace(starter.get())) {
      starter = starter.get().parent();
    }
    // A launcher stays the parent of what it starts, so its ranks never pay for the search.
    if (starter.filter(init -> init.pid() == 1 || init.name().equals("systemd")).isEmpty()) {
      return Optional.empty();
    }
    return ProcessHandle.allProcesses()
        .map(ProcessEntry::new)
        .filter(other -> other.pid() != self.pid() && other.isRank() && hasSamePlace(other))
        .findFirst();
  }

  private boolean hasSamePlace(ProcessEntry other) {
    Map<String, String> theirs = other.variables();
    return GROUPS.stream().allMatch(group -> isShared(group, theirs));
  }

  private boolean isShared(List<String> group, Map<String, String> theirs) {
    return group.stream()
        .filter(own::containsKey)
        .allMatch(name -> own.getOrDefault(name, "").equals(theirs.get(name)));
  }
}
