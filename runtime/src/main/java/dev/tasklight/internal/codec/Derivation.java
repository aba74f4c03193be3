package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Builds the codec of a type from those of its parts. */
public final class Derivation {
  private static final ClassValue<Codec<Object>> DERIVED =
      new ClassValue<>() {
        @Override
        protected Codec<Object> computeValue(Class<?> type) {
          return new Derivation().ofClass(type, type.getSimpleName());
        }
      };

  private static final Map<Class<?>, Codec<?>> SCALARS =
      Map.of(
          Boolean.class, ScalarCodec.BOOLEAN,
          Byte.class, ScalarCodec.of(Encoder::writeByte, Decoder::readByte),
          Short.class, ScalarCodec.<Short>of(Encoder::writeInt, in -> (short) in.readInt()),
          Character.class, ScalarCodec.<Character>of(Encoder::writeInt, in -> (char) in.readInt()),
          Integer.class, ScalarCodec.INT,
          Long.class, ScalarCodec.LONG,
          Float.class, ScalarCodec.FLOAT,
          Double.class, ScalarCodec.DOUBLE,
          String.class, ScalarCodec.STRING);

  private final Map<Class<?>, Codec<Object>> begun = new HashMap<>();

  /** The records and interfaces that the part in hand lies inside. */
  private final Set<Class<?>> enclosing = new HashSet<>();

  private Derivation() {}

  @SuppressWarnings("unchecked")
  public static <V> Codec<V> codecOf(Class<V> type) {
    return (Codec<V>) DERIVED.get(type);
  }

  /** Forgets a codec's type, for code that keeps each value with its own codec. */
  @SuppressWarnings("unchecked")
  public static Codec<Object> erase(Codec<?> codec) {
    return (Codec<Object>) Objects.requireNonNull(codec, "the codec is null");
  }

  private Codec<Object> ofPart(Type type, String path) {
    Codec<Object> codec;
    if (type instanceof Class<?> plain) {
      codec = ofClass(plain, path);
    } else if (type instanceof ParameterizedType list && list.getRawType().equals(List.class)) {
      codec = erase(new ListCodec<>(ofPart(list.getActualTypeArguments()[0], path)));
    } else {
      throw unsupported(type, path);
    }
    return type instanceof Class<?> plain && plain.isPrimitive() ? codec : new NullableCodec(codec);
  }

  private Codec<Object> ofClass(Class<?> type, String path) {
    Codec<?> known =
        SCALARS.getOrDefault(MethodType.methodType(type).wrap().returnType(), begun.get(type));
    if (known != null) {
      return enclosing.contains(type) ? new RecursiveCodec(type, erase(known)) : erase(known);
    } else if (type.isArray()) {
      Class<?> element = type.componentType();
      return ArrayCodec.of(type)
          .map(Derivation::erase)
          .orElseGet(() -> new ElementwiseArrayCodec(element, ofPart(element, path)));
    } else if (type.isEnum()) {
      return ofEnum(type);
    } else if (type.isRecord()) {
      return ofRecord(type, path);
    } else if (type.isSealed() && type.isInterface()) {
      return ofSealed(type, path);
    }
    throw unsupported(type, path);
  }

  @SuppressWarnings("EnumOrdinal") // All ranks run the same program.
  private static Codec<Object> ofEnum(Class<?> type) {
    Object[] constants = type.getEnumConstants();
    return ScalarCodec.of(
        (out, value) -> out.writeInt(((Enum<?>) value).ordinal()),
        in -> constants[ValueDecoder.checkChoice(in.readInt(), constants.length, type)]);
  }

  private Codec<Object> ofRecord(Class<?> type, String path) {
    RecordCodec codec = new RecordCodec(type);
    begun.put(type, codec);
    enclosing.add(type);
    for (RecordComponent component : type.getRecordComponents()) {
      codec.components.add(ofPart(component.getGenericType(), path + "." + component.getName()));
    }
    enclosing.remove(type);
    return codec;
  }

  private Codec<Object> ofSealed(Class<?> type, String path) {
    SealedCodec codec = new SealedCodec(type);
    begun.put(type, codec);
    enclosing.add(type);
    for (Class<?> permitted : codec.types) {
      codec.cases.add(ofClass(permitted, path + "." + permitted.getSimpleName()));
    }
    enclosing.remove(type);
    return codec;
  }

  private static IllegalArgumentException unsupported(Type type, String path) {
    return new IllegalArgumentException(
        ("cannot derive a codec for " + path + ", of type " + type.getTypeName())
            + "; use primitives, strings, enums, arrays, lists, records or sealed interfaces,"
            + " or implement Codec");
  }
}
