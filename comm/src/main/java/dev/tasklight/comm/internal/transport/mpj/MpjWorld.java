package dev.tasklight.comm.internal.transport.mpj;

import java.util.Optional;

/** The job of a program that has called MPJ Express's {@code MPI.Init} itself. */
public record MpjWorld(int rank, int ranks) {

  /** Looks for a class that only MPJ has, since Open MPI has an {@code mpi.MPI} too. */
  static boolean isOnClassPath() {
    return MpjWorld.class.getClassLoader().getResource("mpjdev/MPJDev.class") != null;
  }

  /** Whether this thread belongs to a rank of MPJ's multicore mode, where ranks share a JVM. */
  public static boolean isMulticoreThread() {
    return Thread.currentThread().getThreadGroup().getClass().getName().startsWith("xdev.smpdev.");
  }

  public static Optional<MpjWorld> find() {
    if (!isOnClassPath()) {
      return Optional.empty();
    }
    try {
      Class<?> mpi = Class.forName("mpi.MPI");
      if (!(boolean) mpi.getMethod("Initialized").invoke(null)) {
        return Optional.empty();
      }
      Object world = mpi.getField("COMM_WORLD").get(null);
      Class<?> comm = Class.forName("mpi.Comm");
      int rank = (int) comm.getMethod("Rank").invoke(world);
      int ranks = (int) comm.getMethod("Size").invoke(world);
      return Optional.of(new MpjWorld(rank, ranks));
    } catch (ReflectiveOperationException | LinkageError unusable) {
      // Then the program cannot have initialised it either.
      return Optional.empty();
    }
  }
}
