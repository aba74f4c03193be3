package dev.tasklight.internal.task;

import dev.tasklight.Task;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.UndeclaredThrowableException;
import org.jspecify.annotations.Nullable;

/**
 * Calls a template's bodies so that the JIT does not inline them into the runtime, for a job whose
 * stacks are sampled. The JVM can give a sample in an unrolled loop to whatever code follows the
 * loop, and with two bodies inlined into one caller, that may be the other template's.
 */
public final class OutOfLine {
  private static final MethodType CALL =
      MethodType.methodType(Object.class, Object.class, Object.class, long.class, Task.class);

  /** The JIT cannot inline through a handle that is not a constant. */
  private final MethodHandle run;

  /** Takes one of the API's interfaces of a body, whose only method has a key or none. */
  public OutOfLine(Class<?> bodyType) {
    MethodHandle method;
    try {
      method = MethodHandles.lookup().unreflect(bodyType.getMethods()[0]);
    } catch (IllegalAccessException e) {
      throw new LinkageError(bodyType + " is public", e);
    }
    if (method.type().parameterType(1) != Object.class) {
      method = MethodHandles.dropArguments(method, 1, Object.class);
    }
    if (method.type().parameterType(2) != long.class) {
      method = MethodHandles.dropArguments(method, 2, long.class);
    }
    run = method.asType(CALL);
  }

  /** Gives the body its form of the key, and returns or throws what it does. */
  public @Nullable Object call(Object body, Object key, long bits, Task task) throws Exception {
    try {
      return run.invokeExact(body, key, bits, task);
    } catch (Exception | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new UndeclaredThrowableException(e);
    }
  }
}
