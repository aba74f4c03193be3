package dev.tasklight.comm.internal.launch;

import dev.tasklight.comm.internal.transport.Exchange;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.TransportException;
import dev.tasklight.comm.internal.transport.mpi.MpiFamily;
import dev.tasklight.comm.internal.transport.mpi.MpiLibrary;
import dev.tasklight.comm.internal.transport.mpi.MpiTransport;
import dev.tasklight.comm.internal.transport.tcp.TcpTransport;
import dev.tasklight.trace.internal.support.Launcher;
import dev.tasklight.trace.internal.support.Log;
import java.io.IOException;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Opens {@code mpi} if every rank can, and else {@code tcp}. The ranks vote first, because one that
 * entered MPI_Init would wait for ever for one that could not.
 */
final class MpiOrTcp {
  private final Launch launch;
  private @Nullable MpiLibrary library;
  private String problem = "";

  MpiOrTcp(Launch launch) {
    this.launch = launch;
    try {
      library = findLibrary(launch);
    } catch (TransportException e) {
      problem = String.valueOf(e.getMessage());
    }
  }

  /** With {@code mayFallBack} false, a rank without libmpi makes every rank throw. */
  Transport open(boolean mayFallBack) throws IOException {
    if (library != null && !mayVoteBefore(library)) {
      return openMpi(library, () -> {});
    }
    Exchange exchange;
    try {
      exchange = launch.openExchange();
    } catch (IOException e) {
      if (library != null) {
        // There is no way to vote, but libmpi may have a client of its own for the launcher.
        return openMpi(library, () -> {});
      }
      throw new TransportException(
          problem + (mayFallBack ? "; for tcp, " + e.getMessage() : ""), e);
    }
    int firstWithout = vote(exchange).orElse(-1);
    if (firstWithout < 0 && library != null) {
      return openMpi(library, exchange::finishAfterMpi);
    }
    if (!mayFallBack) {
      throw new TransportException(
          library == null ? problem : "rank " + firstWithout + " cannot load libmpi");
    }
    if (launch.rank() == firstWithout) {
      Log.warn("using tcp, since on rank " + firstWithout + ": " + problem);
    }
    return TcpTransport.open(launch, exchange);
  }

  private Transport openMpi(MpiLibrary loaded, Runnable afterClose) {
    MpiTransport transport = new MpiTransport(loaded, launch, afterClose);
    launch.meetThrough(transport::allGather);
    return transport;
  }

  /**
   * Whether libmpi can still talk to the launcher after we have. Slurm answers only one PMI-1 init.
   * Open MPI 5 must be PMIx's first caller, and 4 must share our client. Where ranks may not vote,
   * one that lacks libmpi votes alone, which fails the job.
   */
  private boolean mayVoteBefore(MpiLibrary loaded) {
    if (launch.servesPmix()) {
      return loaded.version().startsWith("Open MPI v4") && launch.hasLaunchersPmix();
    }
    return launch.launcher() != Launcher.SRUN;
  }

  /** Returns the first rank that has no libmpi. */
  private OptionalInt vote(Exchange exchange) throws IOException {
    try {
      return new Survey(exchange::allGather, launch.rank()).firstToObject(library == null);
    } catch (IOException e) {
      if (library != null) {
        throw e;
      }
      if (exchange instanceof FileExchange && !launch.servesPmix() && !launch.servesPmi()) {
        // The tcp transport would wait for the same files.
        boolean srun = launch.launcher() == Launcher.SRUN;
        String byHand =
            "; if this is the only task that runs the program, " + Launch.ALONE_UNDER_SRUN;
        throw new TransportException(e.getMessage() + (srun ? byHand : ""), e);
      }
      throw new TransportException(
          problem + "; the ranks could not agree on tcp, so ask for it with --transport tcp", e);
    }
  }

  private static MpiLibrary findLibrary(Launch launch) {
    if (launch.servesPmix()) {
      return MpiLibrary.findForPmix(launch.libraries());
    }
    if (launch.servesPmi()) {
      return MpiLibrary.find(MpiFamily.MPICH, launch.libraries());
    }
    throw new TransportException("mpi needs mpirun, or srun with --mpi=pmix or --mpi=pmi2");
  }
}
