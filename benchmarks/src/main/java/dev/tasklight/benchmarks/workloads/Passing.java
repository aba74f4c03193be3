package dev.tasklight.benchmarks.workloads;

import dev.tasklight.Codec;
import dev.tasklight.Codecs;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import dev.tasklight.Graph;
import dev.tasklight.LongTemplate;
import dev.tasklight.World;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Option;

/** A chain of tasks, on each rank in turn, that passes on one kind of value and counts its hops. */
final class Passing extends Generated {
  /** What the chain passes. */
  enum Value {
    LONG,
    RECORD,
    ARRAY,
    /** One MiB, which each rank always decodes into the same array. */
    REUSED
  }

  record Point(long hops, double weight) {}

  private static final int MIB_OF_LONGS = 1 << 17;

  @Option(names = "--value")
  private Value value = Value.LONG;

  @Override
  void define(World world, Graph g, LongTemplate generator) {
    Link link = new Link(world.ranks(), g.longTemplate("link"), generator, n);
    switch (value) {
      case LONG -> link.pass(Codecs.LONG, () -> 0L, hops -> hops + 1, hops -> hops);
      case RECORD ->
          link.pass(
              Codecs.record(Point.class),
              () -> new Point(0, 1),
              point -> new Point(point.hops() + 1, point.weight()),
              Point::hops);
      case ARRAY ->
          link.pass(Codecs.LONGS, () -> new long[4], Passing::countHop, array -> array[0]);
      case REUSED ->
          link.pass(
              new Reusing(), () -> new long[MIB_OF_LONGS], Passing::countHop, array -> array[0]);
    }
  }

  private static long[] countHop(long[] array) {
    array[0]++;
    return array;
  }

  private record Link(int ranks, LongTemplate link, LongTemplate generator, int n) {
    <V> void pass(
        Codec<V> codec, Supplier<V> first, UnaryOperator<V> countHop, ToLongFunction<V> hops) {
      var in = link.keymap(k -> (int) k % ranks).takes("value", codec);
      var start = generator.edgeTo(in);
      var next = link.edgeTo(in);
      generator.body((k, t) -> start.send(t, 0, first.get()));
      link.body(
          (k, t) -> {
            check(k, hops.applyAsLong(in.get(t)));
            if (k + 1 < n) {
              next.send(t, k + 1, countHop.apply(in.get(t)));
            }
          });
    }
  }

  /** Safe here because a rank has sent the array on before the next value can arrive. */
  private static final class Reusing implements Codec<long[]> {
    private final long[] only = new long[MIB_OF_LONGS];

    @Override
    public void encode(long[] array, Encoder out) {
      out.writeLongs(array, 0, array.length);
    }

    @Override
    public long[] decode(Decoder in) {
      in.readLongs(only, 0, only.length);
      return only;
    }
  }
}
