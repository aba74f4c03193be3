package dev.tasklight.comm.internal.transport.mpi;

import dev.tasklight.comm.internal.transport.LibraryPath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The two binary interfaces that nearly every libmpi has one of. */
public enum MpiFamily {
  OPEN_MPI("Open MPI", "openmpi", "libmpi.so.40 libmpi.so"),
  MPICH("MPICH", "mpich", "libmpich.so.12 libmpi.so.12 libmpi_cray.so.12 libmpi.so.0 libmpi.so");

  private final String title;
  private final String packageName;
  private final String fileNames;

  MpiFamily(String title, String packageName, String fileNames) {
    this.title = title;
    this.packageName = packageName;
    this.fileNames = fileNames;
  }

  /**
   * The files to try for these families, best first. Fedora keeps each in a directory of its own.
   */
  static List<String> candidates(List<MpiFamily> families, LibraryPath path) {
    List<String> names = families.stream().flatMap(MpiFamily::fileNames).distinct().toList();
    Stream<String> fedoras =
        families.stream()
            .flatMap(
                family ->
                    family
                        .fileNames()
                        .map(name -> "/usr/lib64/" + family.packageName + "/lib/" + name))
            .filter(file -> Files.exists(Path.of(file)));
    return Stream.of(path.find(names), names.stream(), fedoras)
        .flatMap(files -> files)
        .distinct()
        .toList();
  }

  private Stream<String> fileNames() {
    return Stream.of(fileNames.split(" "));
  }

  @Override
  public String toString() {
    return title;
  }
}
