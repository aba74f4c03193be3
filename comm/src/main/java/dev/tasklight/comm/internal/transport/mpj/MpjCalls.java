package dev.tasklight.comm.internal.transport.mpj;

import dev.tasklight.comm.internal.transport.TransportException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;

/** The few calls of MPJ Express that the transport needs, on a communicator of its own. */
final class MpjCalls {
  /** MPJ keeps messages in order only within a tag, so ours travels inside the message. */
  private static final int ONLY_TAG = 0;

  private final Class<?> mpi;
  private final Object comm;
  private final Object byteType;
  private final Object anySource;
  private final MethodHandle isend;
  private final MethodHandle iprobe;
  private final MethodHandle recv;
  private final MethodHandle test;
  private final MethodHandle sourceOf;
  private final MethodHandle countOf;

  /** Duplicates COMM_WORLD, which every rank must do at once. */
  MpjCalls(Class<?> mpi) throws ReflectiveOperationException {
    this.mpi = mpi;
    Class<?> commType = Class.forName("mpi.Intracomm", false, mpi.getClassLoader());
    Class<?> datatype = mpi.getField("BYTE").getType();
    Class<?>[] transfer = {Object.class, int.class, int.class, datatype, int.class, int.class};
    MethodHandles.Lookup lookup = MethodHandles.publicLookup();
    Method send = commType.getMethod("Isend", transfer);
    Method probe = commType.getMethod("Iprobe", int.class, int.class);
    comm = commType.getMethod("clone").invoke(mpi.getField("COMM_WORLD").get(null));
    byteType = mpi.getField("BYTE").get(null);
    anySource = mpi.getField("ANY_SOURCE").get(null);
    isend = lookup.unreflect(send);
    iprobe = lookup.unreflect(probe);
    recv = lookup.unreflect(commType.getMethod("Recv", transfer));
    test = lookup.unreflect(send.getReturnType().getMethod("Test"));
    sourceOf = lookup.unreflectGetter(probe.getReturnType().getField("source"));
    countOf = lookup.unreflect(probe.getReturnType().getMethod("Get_count", datatype));
  }

  /** Copies the bytes, and returns the request. */
  Object isend(int peer, byte[] bytes, int length) {
    try {
      return isend.invoke(comm, bytes, 0, length, byteType, peer, ONLY_TAG);
    } catch (Throwable e) {
      throw failure("a send to rank " + peer, e);
    }
  }

  boolean isComplete(Object request) {
    try {
      return test.invoke(request) != null;
    } catch (Throwable e) {
      throw failure("a send", e);
    }
  }

  /** A rank whose message has arrived, or -1. */
  int probe() {
    try {
      Object status = iprobe.invoke(comm, anySource, ONLY_TAG);
      return status == null ? -1 : (int) sourceOf.invoke(status);
    } catch (Throwable e) {
      throw failure("a probe", e);
    }
  }

  /** Returns the message's length. */
  int receive(int peer, byte[] into) {
    try {
      return (int)
          countOf.invoke(
              recv.invoke(comm, into, 0, into.length, byteType, peer, ONLY_TAG), byteType);
    } catch (Throwable e) {
      throw failure("a receive from rank " + peer, e);
    }
  }

  void finish() {
    try {
      mpi.getMethod("Finalize").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw failure("MPI.Finalize", e);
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
