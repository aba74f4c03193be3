package dev.tasklight.comm.internal.transport.mpi;

/** The four MPI functions that frames pass through, bound the fastest way that this JDK has. */
interface HotCalls {
  /** Call it once libmpi is in the process's global namespace. */
  static HotCalls bind() {
    return Runtime.version().feature() >= 22 ? new ForeignCalls() : new JnaCalls();
  }

  int isend(long buffer, long count, long type, long peer, long tag, long comm, long request);

  int start(long request);

  int test(long request, long flag, long status);

  int testsome(long count, long requests, long completed, long indices, long statuses);
}
