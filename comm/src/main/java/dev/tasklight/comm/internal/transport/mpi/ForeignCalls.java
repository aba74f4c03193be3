package dev.tasklight.comm.internal.transport.mpi;

import com.sun.jna.Pointer;
import dev.tasklight.comm.internal.transport.Libc;
import dev.tasklight.comm.internal.transport.TransportException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.Arrays;

/**
 * Calls through the foreign-function API of JDK 22 and later, found by reflection so that the class
 * compiles for 17. The JIT inlines a handle only if it is static and final.
 *
 * <p>Every function is linked as taking seven longs. C ignores the arguments that it does not
 * expect, and each further signature would cost start-up time.
 */
final class ForeignCalls implements HotCalls {
  private static final int ARGUMENTS = 7;
  private static final MethodHandle ISEND = link("MPI_Isend");
  private static final MethodHandle START = link("MPI_Start");
  private static final MethodHandle TEST = link("MPI_Test");
  private static final MethodHandle TESTSOME = link("MPI_Testsome");

  @Override
  public int isend(
      long buffer, long count, long type, long peer, long tag, long comm, long request) {
    return call(ISEND, buffer, count, type, peer, tag, comm, request);
  }

  @Override
  public int start(long request) {
    return call(START, request, 0, 0, 0, 0, 0, 0);
  }

  @Override
  public int test(long request, long flag, long status) {
    return call(TEST, request, flag, status, 0, 0, 0, 0);
  }

  @Override
  public int testsome(long count, long requests, long completed, long indices, long statuses) {
    return call(TESTSOME, count, requests, completed, indices, statuses, 0, 0);
  }

  private static int call(
      MethodHandle function, long a, long b, long c, long d, long e, long f, long g) {
    try {
      return (int) function.invokeExact(a, b, c, d, e, f, g);
    } catch (Throwable cause) {
      throw new TransportException("a call into libmpi failed: " + cause, cause);
    }
  }

  private static MethodHandle link(String function) {
    try {
      Class<?> linker = foreign("Linker");
      Class<?> segment = foreign("MemorySegment");
      Object options = Array.newInstance(foreign("Linker$Option"), 0);
      long address = Pointer.nativeValue(Libc.process().getFunction(function));
      return (MethodHandle)
          linker
              .getMethod(
                  "downcallHandle", segment, foreign("FunctionDescriptor"), options.getClass())
              .invoke(
                  linker.getMethod("nativeLinker").invoke(null),
                  segment.getMethod("ofAddress", long.class).invoke(null, address),
                  signature(),
                  options);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot link " + function, e);
    }
  }

  private static Object signature() throws ReflectiveOperationException {
    Class<?> layout = foreign("MemoryLayout");
    Class<?> values = foreign("ValueLayout");
    Object[] arguments = (Object[]) Array.newInstance(layout, ARGUMENTS);
    Arrays.fill(arguments, values.getField("JAVA_LONG").get(null));
    return foreign("FunctionDescriptor")
        .getMethod("of", layout, arguments.getClass())
        .invoke(null, values.getField("JAVA_INT").get(null), arguments);
  }

  private static Class<?> foreign(String name) throws ClassNotFoundException {
    return Class.forName("java.lang.foreign." + name);
  }
}
