package dev.tasklight.internal.codec;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;

/**
 * Takes records of one class apart and puts them together. It reads the fields of any record on the
 * class path or in a package that is open to us. A public record in a package that is only exported
 * is read through its accessors.
 */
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
    Module ours = RecordAccess.class.getModule();
    ours.addReads(type.getModule()); // A lookup needs this, and we cannot require a user's module.
    boolean open = type.getModule().isOpen(type.getPackageName(), ours);
    try {
      MethodHandles.Lookup lookup =
          open
              ? MethodHandles.privateLookupIn(type, MethodHandles.lookup())
              : MethodHandles.lookup();
      for (int i = 0; i < components.length; i++) {
        types[i] = components[i].getType();
        typedGetters[i] =
            open
                ? lookup.findGetter(type, components[i].getName(), types[i])
                : lookup.unreflect(components[i].getAccessor());
        getters[i] = typedGetters[i].asType(GETTER);
      }
      constructor =
          lookup
              .findConstructor(type, MethodType.methodType(void.class, types))
              .asFixedArity()
              .asSpreader(Object[].class, types.length)
              .asType(MethodType.methodType(Object.class, Object[].class));
    } catch (ReflectiveOperationException e) {
      String opens =
          "opens " + type.getPackageName() + (ours.isNamed() ? " to " + ours.getName() : "") + ";";
      throw new IllegalArgumentException(
          ("cannot reach the components of " + type.getName() + "; add '" + opens + "'")
              + (" to the module-info.java of " + type.getModule().getName()),
          e);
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
