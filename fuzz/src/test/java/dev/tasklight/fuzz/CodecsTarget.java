package dev.tasklight.fuzz;

import dev.tasklight.Codec;
import dev.tasklight.Codecs;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.internal.codec.ValueDecoder;
import dev.tasklight.internal.codec.ValueEncoder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/** The ready-made and derived codecs. An input is the number of a codec, and then a value. */
final class CodecsTarget implements FuzzTarget {
  enum Colour {
    RED,
    GREEN
  }

  sealed interface Tree permits Leaf, Fork, Row, Bare {}

  record Leaf(String label, Colour colour) implements Tree {}

  record Fork(List<Tree> children) implements Tree {}

  record Row(Tree[] children) implements Tree {}

  record Bare() implements Tree {}

  record Chain(Chain next) {}

  record Scalars(
      boolean z, byte b, short s, char c, int i, long j, float f, double d, Integer boxed) {}

  record Tiles(byte[] b, int[][] i, long[] j, float[] f, double[] d, boolean[] z, char[] c) {}

  record Pair<A, B>(A first, B second) {}

  record Everyday(
      BigInteger integer, BigDecimal decimal, UUID id, Instant time, Duration span, BitSet bits) {}

  record Index(
      Map<String, Index> children, Set<Pair<Integer, Colour>> tags, Optional<Index> next) {}

  private record Sample<V>(Codec<V> codec, V value) {
    byte[] seed(int number) {
      return Wire.prefixed(number, encode(value));
    }

    boolean accepts(WireReader in) {
      V decoded;
      try {
        decoded = ValueDecoder.decode(codec, in);
      } catch (IllegalStateException e) {
        return FuzzTarget.refusal(e);
      }
      byte[] bytes = encode(decoded);
      FuzzTarget.check(Arrays.equals(bytes, encode(codec.copy(decoded))), "a copy is the same");
      FuzzTarget.check(
          Arrays.equals(bytes, encode(ValueEncoder.roundTrip(codec, decoded))),
          "a value survives the wire");
      return true;
    }

    private byte[] encode(V some) {
      ValueEncoder out = new ValueEncoder();
      codec.encode(some, out);
      return Wire.bytes(out);
    }
  }

  private static final List<Sample<?>> SAMPLES =
      List.of(
          new Sample<>(
              Codecs.map(Codecs.STRING, Codecs.optional(Codecs.set(Codecs.INT))),
              Map.of("a", Optional.of(Set.of(1)))),
          new Sample<>(
              Codecs.adapt(Codecs.STRING, StringBuilder::toString, StringBuilder::new),
              new StringBuilder("text")),
          new Sample<>(
              Codecs.record(Everyday.class),
              new Everyday(
                  BigInteger.TEN.pow(30),
                  new BigDecimal("-1.50"),
                  new UUID(1, 2),
                  Instant.MAX,
                  Duration.ofNanos(-1),
                  BitSet.valueOf(new long[] {5}))),
          new Sample<>(
              Codecs.record(Index.class),
              new Index(
                  Map.of("a", new Index(Map.of(), Set.of(), Optional.empty())),
                  Set.of(new Pair<>(1, Colour.RED)),
                  Optional.empty())),
          new Sample<>(Codecs.list(Codecs.STRING), List.of("", "na\u00efve \ud800")),
          new Sample<>(Codecs.list(Codecs.record(Bare.class)), List.of(new Bare(), new Bare())),
          new Sample<>(Codecs.record(Chain.class), new Chain(new Chain(null))),
          new Sample<>(
              Codecs.record(Tree.class),
              new Fork(
                  List.of(new Leaf("a", Colour.GREEN), new Row(new Tree[] {null, new Bare()})))),
          new Sample<>(
              Codecs.record(Scalars.class),
              new Scalars(true, (byte) 1, (short) 2, 'c', 4, 5, 6, 7, 8)),
          new Sample<>(
              Codecs.record(Tiles.class),
              new Tiles(
                  new byte[3],
                  new int[2][2],
                  new long[2],
                  new float[2],
                  new double[2],
                  new boolean[2],
                  new char[2])));

  @Override
  public List<byte[]> seeds() {
    return IntStream.range(0, SAMPLES.size()).mapToObj(i -> SAMPLES.get(i).seed(i)).toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    return input.length > 0
        && SAMPLES.get(Math.floorMod(input[0], SAMPLES.size())).accepts(Wire.afterPrefix(input));
  }
}
