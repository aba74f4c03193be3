package dev.tasklight.comm.internal.transport.mpi;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.util.Map;

/** Calls through JNA's direct mapping, whose cost grows with each argument. */
final class JnaCalls implements HotCalls {
  static {
    FunctionMapper names = (library, method) -> "MPI_" + method.getName().substring("mpi".length());
    Native.register(
        JnaCalls.class, NativeLibrary.getProcess(Map.of(Library.OPTION_FUNCTION_MAPPER, names)));
  }

  @Override
  public int isend(
      long buffer, long count, long type, long peer, long tag, long comm, long request) {
    return mpiIsend(buffer, count, type, peer, tag, comm, request);
  }

  @Override
  public int start(long request) {
    return mpiStart(request);
  }

  @Override
  public int test(long request, long flag, long status) {
    return mpiTest(request, flag, status);
  }

  @Override
  public int testsome(long count, long requests, long completed, long indices, long statuses) {
    return mpiTestsome(count, requests, completed, indices, statuses);
  }

  private static native int mpiIsend(
      long buffer, long count, long type, long peer, long tag, long comm, long request);

  private static native int mpiStart(long request);

  private static native int mpiTest(long request, long flag, long status);

  private static native int mpiTestsome(
      long count, long requests, long completed, long indices, long statuses);
}
