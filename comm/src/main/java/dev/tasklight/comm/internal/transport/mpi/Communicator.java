package dev.tasklight.comm.internal.transport.mpi;

import dev.tasklight.comm.internal.transport.Bootstrap;
import dev.tasklight.comm.internal.transport.TransportException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A private duplicate of MPI_COMM_WORLD, so that our frames never meet the program's own. */
final class Communicator {
  final MpiLibrary library;
  final Abi abi;
  final HotCalls calls;
  final long handle;
  final int rank;
  final int ranks;

  private final NativeBuffer handleCell = NativeBuffer.allocate(Long.BYTES);
  private final boolean ownsMpi;

  Communicator(MpiLibrary library, Bootstrap bootstrap) {
    this.library = library;
    abi = library.bind();
    // MPI_Init mostly sleeps, so the hot calls are bound on another thread meanwhile.
    var binding =
        CompletableFuture.supplyAsync(
            HotCalls::bind, work -> new Thread(work, "tasklight-bind").start());
    ownsMpi = initialise(library);
    calls = await(binding, library);
    rank = library.ask("MPI_Comm_rank", abi.world());
    ranks = library.ask("MPI_Comm_size", abi.world());
    if (rank != bootstrap.rank() || ranks != bootstrap.ranks()) {
      throw new TransportException(
          ("the launcher started rank " + bootstrap.rank() + " of " + bootstrap.ranks())
              + (", but " + library.file() + " sees rank " + rank + " of " + ranks)
              + "; name the launcher's own library in TASKLIGHT_MPI_LIBRARY,"
              + " or use --transport tcp");
    }
    library.call("MPI_Comm_dup", abi.world(), handleCell.address());
    handle = abi.handleAt(handleCell, 0);
    library.call("MPI_Comm_set_errhandler", handle, abi.errorsReturn());
  }

  void free() {
    library.call("MPI_Comm_free", handleCell.address());
    if (ownsMpi) {
      library.call("MPI_Finalize");
    }
  }

  private static HotCalls await(CompletableFuture<HotCalls> binding, MpiLibrary library) {
    try {
      return binding.join();
    } catch (CompletionException e) {
      throw new TransportException(
          ("cannot call " + library.file() + " (" + e.getCause() + ")")
              + "; name another in TASKLIGHT_MPI_LIBRARY, or use --transport tcp",
          e);
    }
  }

  /** Returns false if the program has initialised MPI itself. */
  private static boolean initialise(MpiLibrary library) {
    if (library.ask("MPI_Finalized") != 0) {
      throw new TransportException("MPI has been finalised, and a process can start it only once");
    }
    boolean ours = library.ask("MPI_Initialized") == 0;
    int threading =
        ours
            ? library.ask("MPI_Init_thread", 0L, 0L, Abi.THREAD_SERIALIZED)
            : library.ask("MPI_Query_thread");
    if (threading < Abi.THREAD_SERIALIZED) {
      throw new TransportException(
          "MPI runs below MPI_THREAD_SERIALIZED; initialise it with more, or use --transport tcp");
    }
    return ours;
  }
}
