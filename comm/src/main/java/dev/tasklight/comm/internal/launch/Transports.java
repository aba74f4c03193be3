package dev.tasklight.comm.internal.launch;

import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.TransportException;
import dev.tasklight.comm.internal.transport.local.LocalTransport;
import dev.tasklight.comm.internal.transport.mpj.MpjStart;
import dev.tasklight.comm.internal.transport.shm.ShmTransport;
import dev.tasklight.comm.internal.transport.tcp.TcpTransport;
import dev.tasklight.trace.internal.support.Launcher;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses and opens the transport of a job. */
public final class Transports {
  private static final List<String> NAMES = List.of("mpi", "tcp", "mpj", "local");

  private Transports() {}

  /**
   * Opens the requested transport, or the one that suits the launcher. Every rank must call this.
   *
   * @throws IllegalArgumentException if there is no transport of that name
   * @throws TransportException if it cannot be opened
   */
  public static Transport open(Launch launch, @Nullable String requested) {
    if (requested != null) {
      checkName(requested);
    }
    ShmTransport.isEnabled(launch.environment()); // Refuses a wrong setting before anything opens.
    String name =
        requested == null || launch.launcher() == Launcher.NONE ? defaultFor(launch) : requested;
    try {
      return switch (name) {
        case "mpi" -> ShmTransport.over(new MpiOrTcp(launch).open(requested == null), launch);
        case "tcp" -> ShmTransport.over(TcpTransport.open(launch, launch.openExchange()), launch);
        case "mpj" -> MpjStart.open(launch);
        default -> alone(launch);
      };
    } catch (IOException e) {
      String cause = e instanceof FileSystemException ? e.toString() : e.getMessage();
      throw new TransportException("cannot connect the ranks over " + name + ": " + cause, e);
    }
  }

  /** Makes the transports of a whole job in this JVM, in the order of their ranks. */
  public static List<Transport> inProcess(int ranks) {
    return LocalTransport.connect(ranks);
  }

  /** Throws an IllegalArgumentException unless a transport has this name. */
  public static void checkName(String name) {
    if (!NAMES.contains(name)) {
      throw new IllegalArgumentException(
          "unknown transport '" + name + "'; choose mpi, tcp or mpj");
    }
  }

  private static String defaultFor(Launch launch) {
    if (launch.isKnownToBeAlone()) {
      return "local";
    }
    return switch (launch.launcher()) {
      case NONE -> "local";
      case LOCAL -> "tcp";
      case MPJRUN -> "mpj";
      default -> "mpi";
    };
  }

  private static Transport alone(Launch launch) {
    if (launch.ranks() > 1) {
      throw new TransportException(
          "the local transport cannot connect "
              + launch.ranks()
              + " processes; choose mpi, tcp or mpj");
    }
    return LocalTransport.connect(1).get(0);
  }
}
