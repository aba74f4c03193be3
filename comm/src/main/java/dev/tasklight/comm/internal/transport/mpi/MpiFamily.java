package dev.tasklight.comm.internal.transport.mpi;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The two binary interfaces that nearly every libmpi has one of. */
public enum MpiFamily {
  OPEN_MPI("Open MPI", "openmpi", "libmpi.so.40 libmpi.so"),
  MPICH("MPICH", "mpich", "libmpich.so.12 libmpi.so.12 libmpi.so");

  private final String title;
  private final String packageName;
  private final String fileNames;

  MpiFamily(String title, String packageName, String fileNames) {
    this.title = title;
    this.packageName = packageName;
    this.fileNames = fileNames;
  }

  /** Where to look, best first: beside the launcher, on the loader's path, where Fedora puts it. */
  List<String> candidates() {
    Set<String> candidates = new LinkedHashSet<>();
    for (Path prefix : launcherPrefixes()) {
      for (String directory : List.of("lib", "lib64", "lib/release")) {
        addExisting(prefix.resolve(directory), candidates);
      }
    }
    candidates.addAll(List.of(fileNames.split(" ")));
    addExisting(Path.of("/usr/lib64", packageName, "lib"), candidates);
    return List.copyOf(candidates);
  }

  private void addExisting(Path directory, Set<String> candidates) {
    for (String name : fileNames.split(" ", -1)) {
      if (Files.exists(directory.resolve(name))) {
        candidates.add(directory.resolve(name).toString());
      }
    }
  }

  /** The installation that the launcher's daemon, an ancestor of this process, came from. */
  private static List<Path> launcherPrefixes() {
    List<String> daemons =
        List.of("orterun", "orted", "prterun", "prte", "prted", "hydra_pmi_proxy");
    Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
    for (; ancestor.isPresent(); ancestor = ancestor.get().parent()) {
      Path program = Path.of(ancestor.get().info().command().orElse(""));
      if (program.getNameCount() > 1 && daemons.contains(String.valueOf(program.getFileName()))) {
        return List.of(program.resolve("../..").normalize());
      }
    }
    return List.of();
  }

  @Override
  public String toString() {
    return title;
  }
}
