package dev.tasklight.internal.key;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.codec.RecordAccess;
import dev.tasklight.internal.codec.ValueDecoder;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.trace.KeyField;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One component of a key, after nested records are flattened. */
final class KeyPart implements KeyShape {
  /** How a type is held in a key. One of width 0 is no number, and has no use for {@code box}. */
  private record Form(int width, KeyField.Type traced, LongFunction<Object> box) {}

  private static final Map<Class<?>, Form> PRIMITIVES =
      Map.of(
          boolean.class, new Form(2, KeyField.Type.BOOLEAN, n -> n != 0),
          byte.class, new Form(8, KeyField.Type.INTEGER, n -> (byte) n),
          short.class, new Form(16, KeyField.Type.INTEGER, n -> (short) n),
          char.class, new Form(17, KeyField.Type.CHAR, n -> (char) n),
          int.class, new Form(32, KeyField.Type.INTEGER, n -> (int) n),
          long.class, new Form(64, KeyField.Type.INTEGER, n -> n),
          float.class, new Form(64, KeyField.Type.DOUBLE, n -> (float) Double.longBitsToDouble(n)),
          double.class, new Form(64, KeyField.Type.DOUBLE, Double::longBitsToDouble));
  private static final Set<Class<?>> OBJECTS =
      Set.of(String.class, UUID.class, byte[].class, int[].class, long[].class);
  private static final int ENUM_WIDTH = 17;

  final KeyField field;

  /** The bits that hold it as a signed number; 0 for a string, a UUID or an array. */
  final int width;

  /** From the whole key to a {@code long}, or to an {@code Object} if there is no width. */
  final MethodHandle getter;

  private final Class<?> type;
  private final LongFunction<Object> box;

  /** Describes a component, given a handle to it from the whole key. */
  KeyPart(String name, MethodHandle typedGetter) {
    type = typedGetter.type().unwrap().returnType();
    Object[] constants = type.isEnum() ? type.getEnumConstants() : new Object[0];
    Form form = formOf(name, type, constants);
    width = form.width();
    box = form.box();
    List<String> names = Arrays.stream(constants).map(c -> ((Enum<?>) c).name()).toList();
    field = new KeyField(name, form.traced(), names);
    getter =
        width > 0
            ? asNumber(typedGetter.asType(MethodType.methodType(type, Object.class)))
            : typedGetter.asType(MethodType.methodType(Object.class, Object.class));
  }

  @Override
  public boolean needsSnapshot() {
    return isArray();
  }

  @Override
  public Object snapshot(Object value) {
    if (value instanceof int[] ints) {
      return ints.clone();
    } else if (value instanceof byte[] bytes) {
      return bytes.clone();
    }
    return value instanceof long[] longs ? longs.clone() : Objects.requireNonNull(value);
  }

  @Override
  public String print(@Nullable Object value) {
    if (value instanceof int[] ints) {
      return Arrays.toString(ints);
    } else if (value instanceof byte[] bytes) {
      return Arrays.toString(bytes);
    }
    return value instanceof long[] longs ? Arrays.toString(longs) : String.valueOf(value);
  }

  boolean isArray() {
    return type.isArray();
  }

  /** A number that equal components share: the component itself, if it has a width. No arrays. */
  long hash(Object key) {
    if (width > 0) {
      return number(key);
    }
    Object part = object(key);
    // A UUID's own hash code is 0 whenever its halves are equal.
    return part instanceof UUID id
        ? KeyType.mix(id.getMostSignificantBits()) + id.getLeastSignificantBits()
        : part.hashCode();
  }

  static long element(Object array, int i) {
    if (array instanceof int[] ints) {
      return ints[i];
    }
    return array instanceof long[] longs ? longs[i] : ((byte[]) array)[i];
  }

  /** Takes the component out of a key's exact bits, given how many of those lie above it. */
  long numberIn(long bits, int bitsAbove) {
    return (bits << bitsAbove) >> (Long.SIZE - width);
  }

  int compare(Object a, Object b) {
    if (width > 0) {
      return Long.compare(number(a), number(b));
    }
    Object first = object(a);
    Object second = object(b);
    if (first instanceof int[] ints) {
      return Arrays.compare(ints, (int[]) second);
    } else if (first instanceof byte[] bytes) {
      return Arrays.compare(bytes, (byte[]) second);
    } else if (first instanceof UUID id) {
      return id.compareTo((UUID) second);
    }
    return first instanceof long[] longs
        ? Arrays.compare(longs, (long[]) second)
        : ((String) first).compareTo((String) second);
  }

  void write(Object key, WireWriter out) {
    if (width > 0) {
      out.writeSignedVarint(number(key));
    } else if (object(key) instanceof String text) {
      out.writeString(text);
    } else if (object(key) instanceof UUID id) {
      out.writeLong(id.getMostSignificantBits());
      out.writeLong(id.getLeastSignificantBits());
    } else if (object(key) instanceof byte[] bytes) {
      out.writeVarint(bytes.length);
      out.writeBytes(bytes, 0, bytes.length);
    } else {
      long[] integers = integers(object(key));
      out.writeVarint(integers.length);
      for (long integer : integers) {
        out.writeSignedVarint(integer);
      }
    }
  }

  @Override
  public Object read(WireReader in) {
    if (width > 0) {
      return box.apply(in.readSignedVarint());
    } else if (type == String.class) {
      return in.readString();
    } else if (type == UUID.class) {
      return new UUID(in.readLong(), in.readLong());
    } else if (type == byte[].class) {
      byte[] bytes = new byte[in.readCount(1)];
      in.readBytes(bytes, 0, bytes.length);
      return bytes;
    }
    long[] integers = new long[in.readCount(1)];
    Arrays.setAll(integers, i -> in.readSignedVarint());
    if (type == long[].class) {
      return integers;
    }
    int[] ints = new int[integers.length];
    Arrays.setAll(ints, i -> (int) integers[i]);
    return ints;
  }

  void record(Object key, ThreadRecorder recorder) {
    if (width > 0) {
      recorder.keyLong(number(key));
    } else if (!isArray()) {
      recorder.keyString(object(key).toString());
    } else {
      recorder.keyLongs(integers(object(key)));
    }
  }

  private long number(Object key) {
    try {
      return (long) getter.invokeExact(key);
    } catch (Throwable e) {
      throw RecordAccess.unchecked(e);
    }
  }

  /** The component, if it has no width. */
  Object object(Object key) {
    try {
      return (Object) getter.invokeExact(key);
    } catch (Throwable e) {
      throw RecordAccess.unchecked(e);
    }
  }

  private static long[] integers(Object array) {
    if (array instanceof long[] longs) {
      return longs;
    }
    long[] longs = new long[Array.getLength(array)];
    Arrays.setAll(longs, i -> element(array, i));
    return longs;
  }

  private static Form formOf(String name, Class<?> type, Object[] constants) {
    if (type.isEnum()) {
      return new Form(
          ENUM_WIDTH,
          KeyField.Type.ENUM,
          n -> constants[ValueDecoder.checkChoice(n, constants.length, type)]);
    } else if (OBJECTS.contains(type)) {
      return new Form(0, type.isArray() ? KeyField.Type.INTEGERS : KeyField.Type.STRING, n -> n);
    } else if (PRIMITIVES.containsKey(type)) {
      return PRIMITIVES.get(type);
    }
    throw new IllegalArgumentException(
        ("'" + name + "', of type " + type.getTypeName() + ", cannot be part of a key")
            + "; use primitives, strings, enums, UUID, byte[], int[], long[] and records of those");
  }

  private static MethodHandle asNumber(MethodHandle getter) {
    Class<?> type = getter.type().returnType();
    MethodHandle integral = getter;
    if (type.isEnum()) {
      integral = then(getter, method(Enum.class, "ordinal"));
    } else if (type == float.class || type == double.class) {
      integral = then(getter, method(Double.class, "doubleToLongBits", double.class));
    }
    return MethodHandles.explicitCastArguments(
        integral, MethodType.methodType(long.class, Object.class));
  }

  static MethodHandle method(Class<?> owner, String name, Class<?>... parameters) {
    try {
      return MethodHandles.lookup().unreflect(owner.getDeclaredMethod(name, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name + " is missing", e);
    }
  }

  private static MethodHandle then(MethodHandle first, MethodHandle second) {
    MethodType fitting = first.type().changeReturnType(second.type().parameterType(0));
    return MethodHandles.filterReturnValue(first.asType(fitting), second);
  }
}
