package dev.tasklight.comm.internal.launch;

import java.util.Optional;

/** The job of a program that has called MPJ Express's {@code MPI.Init} itself. */
public final class MpjWorld {
  private MpjWorld() {}

  /** Open MPI's Java binding has a class {@code mpi.MPI} too, but not this one. */
  public static boolean isOnClassPath() {
    return MpjWorld.class.getClassLoader().getResource("mpjdev/MPJDev.class") != null;
  }

  /** Whether this thread belongs to a rank of MPJ's multicore mode, where ranks share a JVM. */
  public static boolean isMulticoreThread() {
    return Thread.currentThread().getThreadGroup().getClass().getName().startsWith("xdev.smpdev.");
  }

  static Optional<Placement> placement() {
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
      return Optional.of(
          new Placement(Launcher.MPJRUN, rank, ranks, isMulticoreThread() ? ranks : 1, 0));
    } catch (ReflectiveOperationException | LinkageError unusable) {
      // Then the program cannot have initialised it either.
      return Optional.empty();
    }
  }
}
