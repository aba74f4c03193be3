package dev.tasklight.internal.key;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.codec.RecordAccess;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import dev.tasklight.trace.KeyField;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One component of a key, after nested records are flattened. */
final class KeyPart {
  private static final Map<Class<?>, Integer> WIDTHS =
      Map.of(
          boolean.class, 2,
          byte.class, 8,
          short.class, 16,
          char.class, 17,
          int.class, 32,
          long.class, 64,
          float.class, 64,
          double.class, 64);

  private static final int ENUM_WIDTH = 17;

  final KeyField field;

  /** The bits that hold it as a signed number; 0 for a string or an array. */
  final int width;

  /** From the whole key to a {@code long}, or to an {@code Object} if there is no width. */
  final MethodHandle getter;

  private final Class<?> type;
  private final Object[] constants;

  /** Describes a component, given a handle to it from the whole key. */
  KeyPart(String name, MethodHandle typedGetter) {
    type = typedGetter.type().unwrap().returnType();
    constants = type.isEnum() ? type.getEnumConstants() : new Object[0];
    width = type.isEnum() ? ENUM_WIDTH : WIDTHS.getOrDefault(type, 0);
    List<String> names = Arrays.stream(constants).map(c -> ((Enum<?>) c).name()).toList();
    field = new KeyField(name, fieldType(name, type), names);
    getter =
        width > 0
            ? asNumber(typedGetter.asType(MethodType.methodType(type, Object.class)))
            : typedGetter.asType(MethodType.methodType(Object.class, Object.class));
  }

  boolean isArray() {
    return type.isArray();
  }

  /** A number that equal components share: the component itself, if it has a width. No arrays. */
  long hash(Object key) {
    return width > 0 ? number(key) : object(key).hashCode();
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
    } else {
      long[] integers = integers(object(key));
      out.writeVarint(integers.length);
      for (long integer : integers) {
        out.writeSignedVarint(integer);
      }
    }
  }

  Object read(WireReader in) {
    if (width > 0) {
      return box(in.readSignedVarint());
    } else if (type == String.class) {
      return in.readString();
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
    } else if (object(key) instanceof String text) {
      recorder.keyString(text);
    } else {
      recorder.keyLongs(integers(object(key)));
    }
  }

  private Object box(long number) {
    return switch (field.type()) {
      case BOOLEAN -> number != 0;
      case CHAR -> (char) number;
      case ENUM -> constant(number);
      case DOUBLE -> boxReal(Double.longBitsToDouble(number));
      default -> boxInteger(number);
    };
  }

  private Object constant(long number) {
    if (number < 0 || number >= constants.length) {
      throw new IllegalStateException(
          "read the number " + number + ", which is no " + type.getSimpleName());
    }
    return constants[(int) number];
  }

  private Object boxReal(double value) {
    if (type == float.class) {
      return (float) value;
    }
    return value;
  }

  private Object boxInteger(long value) {
    if (type == int.class) {
      return (int) value;
    } else if (type == short.class) {
      return (short) value;
    } else if (type == byte.class) {
      return (byte) value;
    }
    return value;
  }

  private long number(Object key) {
    try {
      return (long) getter.invokeExact(key);
    } catch (Throwable e) {
      throw RecordAccess.unchecked(e);
    }
  }

  /** The component, if it is a string or an array. */
  Object object(Object key) {
    try {
      return (Object) getter.invokeExact(key);
    } catch (Throwable e) {
      throw RecordAccess.unchecked(e);
    }
  }

  private static long[] integers(Object array) {
    if (!(array instanceof int[] ints)) {
      return (long[]) array;
    }
    long[] longs = new long[ints.length];
    Arrays.setAll(longs, i -> ints[i]);
    return longs;
  }

  private static KeyField.Type fieldType(String name, Class<?> type) {
    if (type == boolean.class) {
      return KeyField.Type.BOOLEAN;
    } else if (type == char.class) {
      return KeyField.Type.CHAR;
    } else if (type == float.class || type == double.class) {
      return KeyField.Type.DOUBLE;
    } else if (WIDTHS.containsKey(type)) {
      return KeyField.Type.INTEGER;
    } else if (type.isEnum()) {
      return KeyField.Type.ENUM;
    } else if (type == String.class) {
      return KeyField.Type.STRING;
    } else if (type == int[].class || type == long[].class) {
      return KeyField.Type.INTEGERS;
    }
    throw new IllegalArgumentException(
        ("'" + name + "', of type " + type.getTypeName() + ", cannot be part of a key")
            + "; use primitives, strings, enums, int[], long[] and records of those");
  }

  private static MethodHandle asNumber(MethodHandle getter) {
    Class<?> type = getter.type().returnType();
    MethodHandles.Lookup lookup = MethodHandles.publicLookup();
    MethodHandle integral = getter;
    try {
      if (type.isEnum()) {
        integral = then(getter, lookup.unreflect(Enum.class.getMethod("ordinal")));
      } else if (type == float.class || type == double.class) {
        Method toBits = Double.class.getMethod("doubleToLongBits", double.class);
        integral = then(getter, lookup.unreflect(toBits));
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the JDK lacks a method", e);
    }
    return MethodHandles.explicitCastArguments(
        integral, MethodType.methodType(long.class, Object.class));
  }

  private static MethodHandle then(MethodHandle first, MethodHandle second) {
    MethodType fitting = first.type().changeReturnType(second.type().parameterType(0));
    return MethodHandles.filterReturnValue(first.asType(fitting), second);
  }
}
