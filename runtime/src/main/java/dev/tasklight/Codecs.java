package dev.tasklight;

import dev.tasklight.internal.codec.ArrayCodec;
import dev.tasklight.internal.codec.Derivation;
import dev.tasklight.internal.codec.ListCodec;
import dev.tasklight.internal.codec.ScalarCodec;
import java.util.List;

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

  private Codecs() {}

  /**
   * Derives a codec for a record, an enum, or a sealed interface of those. Components may be
   * primitives, boxes, strings, arrays, lists, more such types, or null.
   *
   * @throws IllegalArgumentException naming the component that is none of these
   */
  public static <V> Codec<V> record(Class<V> type) {
    return Derivation.codecOf(type);
  }

  /** A codec for lists without nulls. */
  public static <V> Codec<List<V>> list(Codec<V> element) {
    return new ListCodec<>(element);
  }
}
