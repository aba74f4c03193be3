package dev.tasklight.internal.codec;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;

/** Takes records of one class apart and puts them together, whether or not the class is public. */
public final class RecordAccess {
  private static final MethodType GETTER = MethodType.methodType(Object.class, Object.class);

  private final MethodHandle[] typedGetters;
  private final MethodHandle[] getters;
  private final MethodHandle constructor;

  public RecordAccess(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    typedGetters = new MethodHandle[components.length];
    getters = new MethodHandle[components.length];
    try {
      MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
      for (int i = 0; i < components.length; i++) {
        types[i] = components[i].getType();
        typedGetters[i] = lookup.findGetter(type, components[i].getName(), types[i]);
        getters[i] = typedGetters[i].asType(GETTER);
      }
      constructor =
          lookup
              .findConstructor(type, MethodType.methodType(void.class, types))
              .asFixedArity()
              .asSpreader(Object[].class, types.length)
              .asType(MethodType.methodType(Object.class, Object[].class));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "cannot reach the components of " + type.getName() + "; open its package", e);
    }
  }

  public int size() {
    return getters.length;
  }

  /** A handle from the record to one component, with their exact types. */
  public MethodHandle getter(int component) {
    return typedGetters[component];
  }

  public Object get(Object record, int component) {
    try {
      return (Object) getters[component].invokeExact(record);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  public Object make(Object[] components) {
    try {
      return (Object) constructor.invokeExact(components);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** For what a method handle throws, which for fields and record constructors is never checked. */
  public static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException e ? e : new IllegalStateException(thrown);
  }
}
