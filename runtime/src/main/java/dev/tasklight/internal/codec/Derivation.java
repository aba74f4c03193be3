package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Builds the codec of a type from those of its parts. */
public final class Derivation {
  private static final ClassValue<Codec<Object>> DERIVED =
      new ClassValue<>() {
        @Override
        protected Codec<Object> computeValue(Class<?> type) {
          return erase(codecOf(type, Map.of()));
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

  private static final Set<Class<?>> CONTAINERS =
      Set.of(List.class, Set.class, Map.class, Optional.class);

  /** A type that is made of more has arguments that grow without end, as a {@code T<List<X>>}. */
  private static final int LARGEST_TYPE = 64;

  /** The codecs that the program has given for classes. */
  private final Map<Class<?>, Codec<?>> given;

  private final Map<ResolvedType, Codec<Object>> begun = new HashMap<>();

  /** The records and interfaces that the part in hand lies inside. */
  private final Set<ResolvedType> enclosing = new HashSet<>();

  private Derivation(Map<Class<?>, Codec<?>> given) {
    this.given = given;
  }

  /** Derives a codec that uses the given ones for the parts declared with those classes. */
  @SuppressWarnings("unchecked")
  public static <V> Codec<V> codecOf(Class<V> type, Map<Class<?>, Codec<?>> given) {
    return (Codec<V>)
        new Derivation(given).of(ResolvedType.of(type, Map.of()), type.getSimpleName());
  }

  @SuppressWarnings("unchecked")
  public static <V> Codec<V> codecOf(Class<V> type) {
    return (Codec<V>) DERIVED.get(type);
  }

  /** Forgets a codec's type, for code that keeps each value with its own codec. */
  @SuppressWarnings("unchecked")
  public static Codec<Object> erase(Codec<?> codec) {
    return (Codec<Object>) Objects.requireNonNull(codec, "the codec is null");
  }

  private Codec<Object> ofPart(ResolvedType type, String path) {
    Codec<Object> codec = of(type, path);
    return type.raw().isPrimitive() ? codec : new NullableCodec(codec);
  }

  private Codec<Object> of(ResolvedType type, String path) {
    Class<?> raw = type.raw();
    if (!type.unknown().isEmpty()) {
      throw new IllegalArgumentException(
          ("cannot derive a codec for " + path + ", since nothing says what " + type.unknown())
              + " stands for; make the generic type a component of a record, with its arguments");
    } else if (type.size() > LARGEST_TYPE) {
      throw unsupported(raw, path, "whose type arguments grow without end");
    }
    Class<?> boxed = MethodType.methodType(raw).wrap().returnType();
    Codec<?> known = given.getOrDefault(raw, SCALARS.getOrDefault(boxed, begun.get(type)));
    if (known != null) {
      return enclosing.contains(type) ? new RecursiveCodec(raw, erase(known)) : erase(known);
    } else if (raw.isArray()) {
      ResolvedType element = type.arguments().get(0);
      return ArrayCodec.of(raw)
          .map(Derivation::erase)
          .orElseGet(() -> new ElementwiseArrayCodec(element.raw(), ofPart(element, path)));
    } else if (raw.isEnum()) {
      return ofEnum(raw);
    } else if (raw.isRecord()) {
      return ofRecord(type, path);
    } else if (raw.isSealed() && raw.isInterface()) {
      return ofSealed(type, path);
    }
    return erase(ofJdkType(type, path));
  }

  private Codec<?> ofJdkType(ResolvedType type, String path) {
    Class<?> raw = type.raw();
    List<ResolvedType> arguments = type.arguments();
    if (!CONTAINERS.contains(raw)) {
      Codec<?> codec = JdkCodecs.BY_CLASS.get(raw);
      if (codec == null) {
        boolean collection =
            Iterable.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw);
        throw unsupported(
            raw,
            path,
            collection
                ? "which is not declared as a List, Set or Map"
                : "which has no ready-made codec");
      }
      return codec;
    } else if (arguments.isEmpty()) {
      throw unsupported(raw, path, "which lacks its type arguments");
    } else if (raw == Map.class) {
      return new MapCodec<>(
          ofPart(arguments.get(0), path + ".<key>"), ofPart(arguments.get(1), path + ".<value>"));
    } else if (raw == Optional.class) {
      return new OptionalCodec<>(of(arguments.get(0), path));
    }
    Codec<Object> element = ofPart(arguments.get(0), path);
    return raw == List.class ? new ListCodec<>(element) : new SetCodec<>(element);
  }

  @SuppressWarnings("EnumOrdinal") // All ranks run the same program.
  private static Codec<Object> ofEnum(Class<?> type) {
    Object[] constants = type.getEnumConstants();
    return ScalarCodec.of(
        (out, value) -> out.writeInt(((Enum<?>) value).ordinal()),
        in -> constants[ValueDecoder.checkChoice(in.readInt(), constants.length, type)]);
  }

  private Codec<Object> ofRecord(ResolvedType type, String path) {
    RecordCodec codec = new RecordCodec(type.raw());
    begun.put(type, codec);
    enclosing.add(type);
    for (RecordComponent component : type.raw().getRecordComponents()) {
      codec.components.add(ofPart(type.typeOf(component), path + "." + component.getName()));
    }
    enclosing.remove(type);
    return codec;
  }

  private Codec<Object> ofSealed(ResolvedType type, String path) {
    SealedCodec codec = new SealedCodec(type.raw());
    begun.put(type, codec);
    enclosing.add(type);
    for (Class<?> permitted : codec.types) {
      codec.cases.add(of(type.caseOf(permitted), path + "." + permitted.getSimpleName()));
    }
    enclosing.remove(type);
    return codec;
  }

  private static IllegalArgumentException unsupported(Class<?> type, String path, String why) {
    return new IllegalArgumentException(
        ("cannot derive a codec for " + path + ", of type " + type.getTypeName() + ", " + why)
            + ("; give Codecs.record a Codecs.part(" + type.getSimpleName() + ".class, codec),")
            + " which Codecs.adapt can make, or implement Codec");
  }
}
