package dev.tasklight.comm.internal.transport.mpj;

import dev.tasklight.comm.internal.transport.TransportException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;

/** The few calls of MPJ Express that the transport needs, on a communicator of its own. */
final class MpjCalls {
  /** MPJ keeps messages in order only within a tag, so ours travels inside the message. */
  private static final int ONLY_TAG = 0;

  private final Class<?> mpi;
  private final Object comm;
  private final Object byteType;
  private final Object anySource;
  private final Method isend;
  private final Method iprobe;
  private final Method recv;
  private final Method test;
  private final Field sourceOf;
  private final Method countOf;

  /** Duplicates COMM_WORLD, which every rank must do at once. */
  MpjCalls(Class<?> mpi) throws ReflectiveOperationException {
    this.mpi = mpi;
    Class<?> commType = Class.forName("mpi.Intracomm", false, mpi.getClassLoader());
    Class<?> datatype = mpi.getField("BYTE").getType();
    Class<?>[] transfer = {Object.class, int.class, int.class, datatype, int.class, int.class};
    comm = commType.getMethod("clone").invoke(mpi.getField("COMM_WORLD").get(null));
    byteType = mpi.getField("BYTE").get(null);
    anySource = mpi.getField("ANY_SOURCE").get(null);
    isend = commType.getMethod("Isend", transfer);
    iprobe = commType.getMethod("Iprobe", int.class, int.class);
    recv = commType.getMethod("Recv", transfer);
    test = isend.getReturnType().getMethod("Test");
    sourceOf = iprobe.getReturnType().getField("source");
    countOf = iprobe.getReturnType().getMethod("Get_count", datatype);
  }

  /** Copies the bytes, and returns the request. */
  Object isend(int peer, byte[] bytes, int length) {
    return call(
        "a send to rank " + peer,
        () -> isend.invoke(comm, bytes, 0, length, byteType, peer, ONLY_TAG));
  }

  boolean isComplete(Object request) {
    return call("a send", () -> test.invoke(request) != null);
  }

  /** A rank whose message has arrived, or -1. */
  int probe() {
    Object status = call("a probe", () -> iprobe.invoke(comm, anySource, ONLY_TAG));
    return status == null ? -1 : call("a probe", () -> sourceOf.getInt(status));
  }

  /** Returns the message's length. */
  int receive(int peer, byte[] into) {
    String what = "a receive from rank " + peer;
    Object status =
        call(what, () -> recv.invoke(comm, into, 0, into.length, byteType, peer, ONLY_TAG));
    return (int) call(what, () -> countOf.invoke(status, byteType));
  }

  void finish() {
    call("MPI.Finalize", () -> mpi.getMethod("Finalize").invoke(null));
  }

  private static <T> T call(String what, Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw failure(what, e);
    }
  }

  static TransportException failure(String what, Throwable thrown) {
    Throwable cause = thrown;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new TransportException("MPJ Express failed in " + what + ": " + cause, thrown);
  }
}
