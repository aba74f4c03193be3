package dev.tasklight.comm.internal.launch;

import dev.tasklight.comm.internal.transport.Exchange;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.TransportException;
import dev.tasklight.comm.internal.transport.mpi.MpiFamily;
import dev.tasklight.comm.internal.transport.mpi.MpiLibrary;
import dev.tasklight.comm.internal.transport.mpi.MpiTransport;
import dev.tasklight.comm.internal.transport.tcp.TcpTransport;
import dev.tasklight.trace.internal.support.Log;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Opens {@code mpi} if every rank can, and else {@code tcp}. The ranks vote first, because one that
 * entered MPI_Init would wait for ever for one that could not.
 */
final class MpiOrTcp {
  private static final String YES = "mpi";
  private static final String NO = "none";

  private final Launch launch;
  private @Nullable MpiLibrary library;
  private String problem = "";

  MpiOrTcp(Launch launch) {
    this.launch = launch;
    try {
      library = MpiLibrary.find(familyFor(launch), launch.environment());
    } catch (TransportException e) {
      problem = String.valueOf(e.getMessage());
    }
  }

  /** With {@code mayFallBack} false, a rank without libmpi makes every rank throw. */
  Transport open(boolean mayFallBack) throws IOException {
    if (library != null && !mayVoteBefore(library)) {
      return new MpiTransport(library, launch, () -> {});
    }
    Exchange exchange;
    try {
      exchange = launch.openExchange();
    } catch (IOException e) {
      if (library != null) {
        // There is no way to vote, but libmpi may have a client of its own for the launcher.
        return new MpiTransport(library, launch, () -> {});
      }
      throw new TransportException(
          problem + (mayFallBack ? "; for tcp, " + e.getMessage() : ""), e);
    }
    List<String> votes = vote(exchange);
    int firstWithout = votes.indexOf(NO);
    if (firstWithout < 0 && library != null) {
      return new MpiTransport(library, launch, exchange::finishAfterMpi);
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

  private List<String> vote(Exchange exchange) throws IOException {
    try {
      return exchange.allGather(library == null ? NO : YES);
    } catch (IOException e) {
      if (library != null) {
        throw e;
      }
      throw new TransportException(
          problem + "; the ranks could not agree on tcp, so ask for it with --transport tcp", e);
    }
  }

  private static MpiFamily familyFor(Launch launch) {
    if (launch.servesPmix()) {
      return MpiFamily.OPEN_MPI;
    }
    if (launch.servesPmi1()) {
      return MpiFamily.MPICH;
    }
    throw new TransportException("mpi needs mpirun, or srun with --mpi=pmix or --mpi=pmi2");
  }
}
