package dev.tasklight.benchmarks;

import dev.tasklight.testing.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A program in {@code peers/}, and the library that it is built on. */
enum Peer {
  TBB("tbb.cpp", "tbb", "libtbb-dev"),
  MPI_PINGPONG("mpi_pingpong.c", "ompi-c", "libopenmpi-dev"),
  MPI_FLOOD("mpi_flood.c", "ompi-c", "libopenmpi-dev"),
  MPI_STENCIL("mpi_stencil.c", "ompi-c", "libopenmpi-dev"),
  MPI_EMPTY("mpi_empty.c", "ompi-c", "libopenmpi-dev"),
  STARPU_WAVEFRONT("starpu_wavefront.c", "starpu-1.3", "libstarpu-dev"),
  STARPU_STENCIL("starpu_stencil.c", "starpu-1.3", "libstarpu-dev"),
  OPENBLAS_POTRF("openblas_potrf.c", "openblas", "libopenblas-pthread-dev");

  private final String source;
  private final String library;
  private final String debianPackage;

  Peer(String source, String library, String debianPackage) {
    this.source = source;
    this.library = library;
    this.debianPackage = debianPackage;
  }

  /** Compiles it for this machine, unless the directory holds it already. */
  Path buildIn(Path directory) {
    Path program = directory.resolve(name().toLowerCase(Locale.ROOT));
    if (!Files.exists(program)) {
      Command.Result flags =
          Command.of(Lab.firstOnPath("pkg-config"), "--cflags", "--libs", library).run();
      if (flags.exitCode() != 0) {
        throw new UnavailableException("needs " + debianPackage);
      }
      boolean isCpp = source.endsWith(".cpp");
      Command.of(Lab.firstOnPath(isCpp ? "c++" : "cc"), isCpp ? "-std=gnu++17" : "-std=gnu11")
          .with("-O3", "-march=native", "-DNDEBUG", "-o", program)
          .with(Command.checkout().resolve("benchmarks/peers").resolve(source))
          .with(List.of(flags.out().strip().split("\\s+", -1)))
          .run()
          .outOrFail();
    }
    return program;
  }
}
