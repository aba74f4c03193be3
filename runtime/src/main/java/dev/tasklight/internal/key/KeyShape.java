package dev.tasklight.internal.key;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.internal.codec.RecordAccess;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** How a key is built from its parts: what reading, copying and printing one need. */
sealed interface KeyShape permits KeyPart, KeyShape.Composite {
  Object read(WireReader in);

  String print(@Nullable Object value);

  /**
   * Whether a key has to go through {@link #snapshot}: it holds an array, or a record without
   * components, which nothing else would find to be null.
   */
  boolean needsSnapshot();

  /** Returns an equal value that shares no array with this one. Throws if it meets a null. */
  Object snapshot(Object value);

  /** Finds the shape of a type, and appends its parts in order. */
  static KeyShape of(Class<?> type, List<KeyPart> parts) {
    return of(MethodHandles.identity(type), "", parts, new HashSet<>());
  }

  private static KeyShape of(
      MethodHandle getter, String path, List<KeyPart> parts, Set<Class<?>> enclosing) {
    Class<?> type = getter.type().returnType();
    if (!type.isRecord()) {
      KeyPart part = new KeyPart(path.isEmpty() ? "key" : path, getter);
      parts.add(part);
      return part;
    }
    if (!enclosing.add(type)) {
      throw new IllegalArgumentException("the key " + type.getSimpleName() + " contains itself");
    }
    RecordAccess access = new RecordAccess(type);
    List<KeyShape> components = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      MethodHandle inner =
          MethodHandles.filterReturnValue(getter, access.getter(components.size()));
      String innerPath = (path.isEmpty() ? "" : path + ".") + component.getName();
      components.add(of(inner, innerPath, parts, enclosing));
    }
    enclosing.remove(type);
    boolean needsSnapshot =
        components.isEmpty() || components.stream().anyMatch(KeyShape::needsSnapshot);
    return new Composite(type, access, components, needsSnapshot);
  }

  /** A record. */
  record Composite(
      Class<?> type, RecordAccess access, List<KeyShape> components, boolean needsSnapshot)
      implements KeyShape {
    @Override
    public Object read(WireReader in) {
      Object[] values = new Object[components.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = components.get(i).read(in);
      }
      return access.make(values);
    }

    @Override
    public Object snapshot(Object value) {
      Objects.requireNonNull(value);
      if (!needsSnapshot) {
        return value;
      }
      Object[] values = new Object[components.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = components.get(i).snapshot(access.get(value, i));
      }
      return access.make(values);
    }

    @Override
    public String print(@Nullable Object value) {
      if (value == null) {
        return "null";
      }
      StringJoiner text = new StringJoiner(", ", type.getSimpleName() + "[", "]");
      RecordComponent[] names = type.getRecordComponents();
      for (int i = 0; i < names.length; i++) {
        text.add(names[i].getName() + "=" + components.get(i).print(access.get(value, i)));
      }
      return text.toString();
    }
  }
}
