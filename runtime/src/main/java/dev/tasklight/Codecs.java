package dev.tasklight;

import dev.tasklight.internal.codec.AdaptedCodec;
import dev.tasklight.internal.codec.ArrayCodec;
import dev.tasklight.internal.codec.Derivation;
import dev.tasklight.internal.codec.ListCodec;
import dev.tasklight.internal.codec.LocalCodec;
import dev.tasklight.internal.codec.MapCodec;
import dev.tasklight.internal.codec.OptionalCodec;
import dev.tasklight.internal.codec.ScalarCodec;
import dev.tasklight.internal.codec.SetCodec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Ready-made codecs. Each input names the codec of its values. None of these uses Java
 * serialization, and none puts a class name on the wire.
 *
 * <pre>{@code
 * record Tile(int rows, double[] cells) {}
 *
 * Codec<List<Tile>> tiles = Codecs.list(Codecs.record(Tile.class));
 * }</pre>
 *
 * <p>In a named module, a record must be public in an exported package, or else its package must be
 * opened with {@code opens p to dev.tasklight;}. The same goes for a record that is a key.
 */
public final class Codecs {
  public static final Codec<Boolean> BOOLEAN = ScalarCodec.BOOLEAN;
  public static final Codec<Integer> INT = ScalarCodec.INT;
  public static final Codec<Long> LONG = ScalarCodec.LONG;
  public static final Codec<Float> FLOAT = ScalarCodec.FLOAT;
  public static final Codec<Double> DOUBLE = ScalarCodec.DOUBLE;
  public static final Codec<String> STRING = ScalarCodec.STRING;

  public static final Codec<byte[]> BYTES = ArrayCodec.of(byte[].class).orElseThrow();
  public static final Codec<int[]> INTS = ArrayCodec.of(int[].class).orElseThrow();
  public static final Codec<long[]> LONGS = ArrayCodec.of(long[].class).orElseThrow();
  public static final Codec<float[]> FLOATS = ArrayCodec.of(float[].class).orElseThrow();
  public static final Codec<double[]> DOUBLES = ArrayCodec.of(double[].class).orElseThrow();

  /** The type of an output or a port that carries signals. */
  public static final Codec<Void> SIGNAL = ScalarCodec.SIGNAL;

  /** The codec for one class, which {@link #part} makes. */
  public static final class Part {
    private final Class<?> type;
    private final Codec<?> codec;

    private Part(Class<?> type, Codec<?> codec) {
      this.type = Objects.requireNonNull(type, "the class is null");
      this.codec = Derivation.erase(codec);
    }
  }

  private Codecs() {}

  /**
   * Derives a codec for a record, an enum, or a sealed interface of those. Components may be
   * primitives, boxes, strings, arrays, {@code List}, {@code Set}, {@code Map}, {@code Optional},
   * {@code BigInteger}, {@code BigDecimal}, {@code UUID}, {@code Instant}, {@code Duration}, {@code
   * BitSet}, more such types, which may be generic, or null.
   *
   * @throws IllegalArgumentException naming the component that is none of these
   */
  public static <V> Codec<V> record(Class<V> type) {
    return Derivation.codecOf(type);
  }

  /**
   * Derives a codec that leaves the parts of some classes to the given codecs.
   *
   * <pre>{@code
   * record Page(URI address, List<URI> links) {}
   *
   * Codec<URI> uri = Codecs.adapt(Codecs.STRING, URI::toString, URI::create);
   * Codec<Page> page = Codecs.record(Page.class, Codecs.part(URI.class, uri));
   * }</pre>
   */
  public static <V> Codec<V> record(Class<V> type, Part... parts) {
    Map<Class<?>, Codec<?>> given = new HashMap<>();
    for (Part part : parts) {
      if (given.put(part.type, part.codec) != null) {
        throw new IllegalArgumentException("two codecs are given for " + part.type.getTypeName());
      }
    }
    return Derivation.codecOf(type, given);
  }

  /**
   * Names the codec of every part that is declared as this class, at any depth. It sees no null.
   */
  public static <P> Part part(Class<P> type, Codec<P> codec) {
    return new Part(type, codec);
  }

  /** A codec for lists without nulls. */
  public static <V> Codec<List<V>> list(Codec<V> element) {
    return new ListCodec<>(element);
  }

  /** A codec for sets without nulls. A set arrives as a {@code LinkedHashSet}, in its own order. */
  public static <V> Codec<Set<V>> set(Codec<V> element) {
    return new SetCodec<>(element);
  }

  /** A codec for maps without nulls. A map arrives as a {@code LinkedHashMap}, in its own order. */
  public static <K, V> Codec<Map<K, V>> map(Codec<K> key, Codec<V> value) {
    return new MapCodec<>(key, value);
  }

  public static <V> Codec<Optional<V>> optional(Codec<V> present) {
    return new OptionalCodec<>(present);
  }

  /**
   * A codec for any class, by way of one that has a codec. {@code toWire} must leave its argument
   * as it is, and may return a part of it.
   */
  public static <V, W> Codec<V> adapt(
      Codec<W> codec,
      Function<? super V, ? extends W> toWire,
      Function<? super W, ? extends V> fromWire) {
    return new AdaptedCodec<>(codec, toWire, fromWire);
  }

  /**
   * For values that never leave their rank and are never copied, such as an open file. Whatever
   * would do either fails the run. Such a value can go to any number of readers, or to one taker.
   */
  @SuppressWarnings("unchecked")
  public static <V> Codec<V> local() {
    return (Codec<V>) LocalCodec.INSTANCE;
  }
}
