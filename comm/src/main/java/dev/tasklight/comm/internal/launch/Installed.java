package dev.tasklight.comm.internal.launch;

import dev.tasklight.comm.internal.transport.Environment;
import dev.tasklight.comm.internal.transport.Libc;
import dev.tasklight.comm.internal.transport.LibraryPath;
import dev.tasklight.comm.internal.transport.TransportException;
import dev.tasklight.comm.internal.transport.mpi.MpiFamily;
import dev.tasklight.comm.internal.transport.mpi.MpiLibrary;
import dev.tasklight.comm.internal.transport.mpj.MpjHome;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Finds the libraries that the transports would use on this machine. Where one is missing, its
 * method throws a {@link TransportException} that says why.
 *
 * @param launcher the real file of the launcher, beside which its ranks would look first
 */
public record Installed(Environment environment, Optional<Path> launcher) {
  public Installed(Environment environment) {
    this(environment, Optional.empty());
  }

  /** The version and the file of the libmpi that this process has joined a job with, if any. */
  public static Optional<String> mpiInUse() {
    return MpiLibrary.inUse().map(Installed::describe);
  }

  /** The version and the file of Open MPI's libmpi. */
  public String openMpi() {
    return libmpi(MpiFamily.OPEN_MPI);
  }

  /** The version and the file of MPICH's libmpi. */
  public String mpich() {
    return libmpi(MpiFamily.MPICH);
  }

  /**
   * The version and the file of libpmix.
   *
   * @throws LinkageError if it does not load, for {@link Libc#explain} to put into words
   */
  public String pmix() {
    String file = LibraryPath.beside(launcher, environment).pmix();
    return PmixExchange.version(file).replaceFirst(" \\(.*", "") + ", " + file;
  }

  /** The directory of MPJ Express. */
  public Path mpjHome() {
    return MpjHome.find(environment).directory();
  }

  /** The jar of log4j that MPJ Express needs. */
  public Path mpjLog4j() {
    return MpjHome.find(environment).log4j();
  }

  private String libmpi(MpiFamily family) {
    return describe(MpiLibrary.find(family, LibraryPath.beside(launcher, environment)));
  }

  private static String describe(MpiLibrary library) {
    return library.version() + ", " + library.file();
  }
}
