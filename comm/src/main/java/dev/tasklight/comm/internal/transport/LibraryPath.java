package dev.tasklight.comm.internal.transport;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where libmpi and libpmix are looked for before the loader's own directories: in the launcher's
 * installation, and then along {@code LD_LIBRARY_PATH}. A library goes by several names, and the
 * order of the directories matters more than that of the names.
 */
public record LibraryPath(Environment environment, List<Path> directories) {
  private static final List<String> DAEMONS =
      List.of("orterun", "orted", "prterun", "prte", "prted", "hydra_pmi_proxy", "mpiexec.gforker");

  /** For a rank, whose launcher's daemon is among its ancestors. */
  public static LibraryPath ofThisProcess(Environment environment) {
    Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
    for (; ancestor.isPresent(); ancestor = ancestor.get().parent()) {
      Path program = Path.of(ancestor.get().info().command().orElse(""));
      if (DAEMONS.contains(String.valueOf(program.getFileName()))) {
        return beside(Optional.of(program), environment);
      }
    }
    return beside(Optional.empty(), environment);
  }

  /** For the ranks that this program of a launcher, if there is one, would start. */
  public static LibraryPath beside(Optional<Path> launcher, Environment environment) {
    List<Path> directories = new ArrayList<>();
    launcher.ifPresent(
        program ->
            Stream.of("lib", "lib64", "lib/release")
                .forEach(lib -> directories.add(program.resolve("../../" + lib).normalize())));
    Stream.of(environment.variable("LD_LIBRARY_PATH").orElse("").split(":"))
        .filter(entry -> !entry.isEmpty())
        .forEach(entry -> directories.add(Path.of(entry).toAbsolutePath()));
    return new LibraryPath(environment, directories);
  }

  /** The files of these names that exist, best first. */
  public Stream<String> find(List<String> names) {
    return directories.stream()
        .flatMap(directory -> names.stream().map(directory::resolve))
        .filter(Files::exists)
        .map(Path::toString);
  }

  /** The PMIx client to load. */
  public String pmix() {
    String name = "libpmix.so.2";
    return environment
        .setting("pmix.library")
        .or(() -> find(List.of(name)).findFirst())
        .orElse(name);
  }
}
