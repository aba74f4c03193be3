package dev.tasklight.comm.internal.launch;

import dev.tasklight.trace.internal.support.Launcher;
import dev.tasklight.trace.internal.support.ProcessEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells the variables that a launcher set for this process from those that it inherited from a
 * rank. A wrapper script passes on the launcher's variables just as a rank does, so the difference
 * is whether an ancestor that has the same ones has joined a job with them.
 */
final class Ancestry {
  /** Each group is kept or dropped whole, since a rank may start a launcher of any kind. */
  private static final List<List<String>> GROUPS =
      List.of(
          variablesOf(Launcher.LOCAL),
          variablesOf(Launcher.OPEN_MPI, Launcher.PRRTE),
          variablesOf(Launcher.HYDRA, Launcher.PMI_PORT, Launcher.OTHER_PMI),
          variablesOf(Launcher.FLUX),
          variablesOf(Launcher.SRUN),
          variablesOf(Launcher.PALS));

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
        shared.removeIf(group -> group.contains(Launcher.HYDRA.rankVariable));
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
    // A launcher stays the parent of what it starts, so its ranks never pay for the search.
    if (starter().filter(init -> init.pid() == 1 || init.name().equals("systemd")).isEmpty()) {
      return Optional.empty();
    }
    return ProcessHandle.allProcesses()
        .map(ProcessEntry::new)
        .filter(other -> other.pid() != self.pid() && other.isRank() && hasSamePlace(other))
        .findFirst();
  }

  /** The nearest ancestor that is not in this process's place: its launcher, if it has one. */
  Optional<ProcessEntry> starter() {
    Optional<ProcessEntry> starter = self.parent();
    while (starter.isPresent() && hasSamePlace(starter.get())) {
      starter = starter.get().parent();
    }
    return starter;
  }

  /** Whether the launcher started an interactive shell, in which someone started this process. */
  boolean wasStartedByHand() {
    Optional<ProcessEntry> ancestor = self.parent();
    for (; ancestor.filter(this::hasSamePlace).isPresent(); ancestor = ancestor.get().parent()) {
      if (ancestor.get().isInteractiveShell()) {
        return true;
      }
    }
    return false;
  }

  private static List<String> variablesOf(Launcher... launchers) {
    return Stream.of(launchers).flatMap(launcher -> launcher.variables().stream()).toList();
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
