package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whoever may change a value gets no part that someone else holds, and no needless copy. */
class SharedPartsTest {
  record Tile(double[] data) {}

  record Log(double[] extra, List<Tile> tiles) {}

  record Grid(String name, double[][] rows) {}

  /** A way to put an array into a value, and to get it out again. */
  record Wrapper<V>(Codec<V> codec, Function<double[], V> wrap, Function<V, double[]> unwrap) {}

  enum Source {
    READS,
    GATHERS,
    PULLS,
    TAKES
  }

  private static final Wrapper<double[]> BARE = new Wrapper<>(Codecs.DOUBLES, a -> a, a -> a);
  private static final Wrapper<Tile> TILE =
      new Wrapper<>(Codecs.record(Tile.class), Tile::new, Tile::data);
  private static final Wrapper<List<double[]>> LIST =
      new Wrapper<>(Codecs.list(Codecs.DOUBLES), List::of, list -> list.get(0));
  private static final List<Wrapper<?>> TRANSPARENT =
      List.of(
          BARE,
          TILE,
          LIST,
          new Wrapper<>(
              Codecs.record(Grid.class), a -> new Grid("g", new double[][] {a}), g -> g.rows()[0]),
          new Wrapper<>(Matrix.CODEC, Matrix::new, matrix -> matrix.cells),
          new Wrapper<>(bufferCodec(), DoubleBuffer::wrap, DoubleBuffer::array));
  private static final Wrapper<List<double[]>> VIEW =
      new Wrapper<>(LIST.codec(), a -> Collections.nCopies(1, a), list -> list.get(0));

  private final double[] array = {1};

  @ParameterizedTest
  @EnumSource(names = {"READS", "GATHERS", "PULLS"})
  void aTakerGetsACopyOfAPartOfAReadOnlyInputHoweverItIsWrapped(Source source) {
    List<Wrapper<?>> all = Stream.concat(TRANSPARENT.stream(), Stream.of(VIEW)).toList();
    onEachPair(
        all,
        (world, pair) ->
            assertThat(forward(world, source, pair.get(0), pair.get(1), part -> part))
                .isNotSameAs(array)
                .isEqualTo(array));
  }

  @Test
  void aPartOfATakenInputMoves() {
    onEachPair(
        TRANSPARENT,
        (world, pair) ->
            assertThat(forward(world, Source.TAKES, pair.get(0), pair.get(1), part -> part))
                .isSameAs(array));
  }

  @Test
  void aFreshValueMovesThoughItsSenderHasAReadOnlyInput() {
    double[] fresh = {2};
    onEachPair(
        TRANSPARENT,
        (world, pair) ->
            assertThat(forward(world, Source.READS, pair.get(0), pair.get(1), part -> fresh))
                .isSameAs(fresh));
  }

  @Test
  void aPartAtTheEndOfAnInputTooLongToSearchIsCopied() {
    Wrapper<List<double[]>> longList =
        new Wrapper<>(
            LIST.codec(),
            a ->
                Stream.concat(Stream.generate(() -> new double[1]).limit(999), Stream.of(a))
                    .toList(),
            list -> list.get(999));
    Jobs.run(
        1,
        1,
        world ->
            assertThat(forward(world, Source.READS, longList, BARE, part -> part))
                .isNotSameAs(array)
                .isEqualTo(array));
  }

  @Test
  void twoValuesWithACommonPartNeverReachATakerAndAnotherTask() {
    onEachPair(
        TRANSPARENT,
        (world, pair) -> {
          for (boolean firstTakes : new boolean[] {false, true}) {
            for (boolean flush : new boolean[] {false, true}) {
              List<double[]> got = sendBoth(world, pair.get(0), pair.get(1), firstTakes, flush);
              assertThat(got.get(0)).isNotSameAs(got.get(1)).isEqualTo(got.get(1));
            }
          }
        });
  }

  @Test
  void aPartThatOccursTwiceArrivesAsTwoOnOneRankAsOnTwo() {
    for (int ranks = 1; ranks <= 2; ranks++) {
      List<Double> scaled = new ArrayList<>();
      Jobs.run(
          ranks,
          1,
          world -> {
            Graph g = world.graph("g");
            var source = g.longTemplate("source");
            var scale = g.longTemplate("scale").keymap(k -> world.ranks() - 1);
            var rows = scale.takes("rows", LIST.codec());
            var edge = source.edgeTo(rows);
            source.body((k, t) -> edge.send(t, 0, List.of(array, array)));
            scale.body((k, t) -> rows.get(t).forEach(row -> scaled.add(row[0] *= 10)));
            Jobs.fromOneTask(world, g, source);
          });
      assertThat(scaled).containsExactly(10.0, 10.0);
    }
  }

  /**
   * The hop is late, so that the list is long and the task is not among the first, checked ones.
   */
  @ParameterizedTest
  @ValueSource(strings = {"none", "append", "replace", "beside"})
  void aGrowingListMovesUntilItHoldsAPartTwice(String repeat) {
    Log first = new Log(new double[1], new ArrayList<>());
    List<Log> got = new ArrayList<>();
    List<List<Tile>> seen = new ArrayList<>();
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var step = g.longTemplate("step");
          var in = step.takes("log", Codecs.record(Log.class));
          var next = step.edgeTo(in);
          step.body(
              (k, t) -> {
                List<Tile> tiles = in.get(t).tiles();
                seen.add(tiles);
                tiles.add(new Tile(new double[] {k}));
                double[] extra = new double[1];
                if (k == 300) {
                  double[] old = tiles.get(7).data();
                  switch (repeat) {
                    case "append" -> tiles.add(new Tile(old));
                    case "replace" -> tiles.set(100, new Tile(old));
                    case "beside" -> extra = old;
                    default -> {}
                  }
                }
                if (k <= 300) {
                  next.send(t, k + 1, new Log(extra, tiles));
                } else {
                  got.add(in.get(t));
                }
              });
          Jobs.seedAndFence(world, g, run -> run.seed(in, 0, first));
        });
    List<double[]> arrays = new ArrayList<>(List.of(got.get(0).extra()));
    got.get(0).tiles().forEach(tile -> arrays.add(tile.data()));
    assertThat(new HashSet<>(arrays)).as("distinct arrays").hasSameSizeAs(arrays);
    assertThat(got.get(0).tiles() == seen.get(0))
        .as("moved all the way")
        .isEqualTo(repeat.equals("none"));
  }

  /** Only tasks that are not checked for changing values take the quick path. */
  @Test
  void aSoleSendAfterTheFirstTasksMovesUnlessItIsAReadOnlyInput() {
    List<Boolean> right = new ArrayList<>();
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var reader = g.longTemplate("reader");
          var taker = g.longTemplate("taker");
          var read = reader.reads("in", Codecs.DOUBLES);
          var taken = taker.takes("in", Codecs.DOUBLES);
          var onward = reader.edgeTo(taken);
          double[][] sent = new double[1000][];
          reader.body(
              (k, t) -> {
                sent[(int) k] = k % 2 == 0 ? read.get(t) : new double[1];
                onward.send(t, k, sent[(int) k]);
              });
          taker.body((k, t) -> right.add((taken.get(t) == sent[(int) k]) == (k % 2 == 1)));
          Jobs.seedAndFence(
              world,
              g,
              run -> LongStream.range(0, 1000).forEach(k -> run.seed(read, k, new double[1])));
        });
    assertThat(right).hasSize(1000).containsOnly(true);
  }

  @Test
  void neitherAFoldsResultNorASinkHoldsAPartThatAReaderHas() {
    List<double[]> owned = new ArrayList<>();
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var reader = g.longTemplate("reader");
          var join = g.longTemplate("join");
          var sink = g.sink("sink", Long.class, Codecs.DOUBLES);
          var tile = reader.reads("tile", TILE.codec());
          var rows =
              join.reduces(
                  "rows",
                  LIST.codec(),
                  (a, b) -> Stream.concat(a.stream(), b.stream()).toList(),
                  k -> 2);
          var toReader = source.edgeTo(tile);
          var toJoin = reader.edgeTo(rows);
          var toSink = reader.edgeTo(sink);
          source.body((k, t) -> toReader.broadcast(t, new long[] {0, 1}, new Tile(array)));
          reader.body(
              (k, t) -> {
                toJoin.send(t, 0, List.of(tile.get(t).data()));
                toSink.send(t, k, tile.get(t).data());
              });
          join.body((k, t) -> owned.addAll(rows.get(t)));
          try (Run run = g.start()) {
            run.invoke(source, 0);
            run.fence();
            owned.addAll(run.take(sink).values());
          }
        });
    assertThat(owned).hasSize(4).allMatch(part -> part != array && part[0] == 1);
  }

  private static void onEachPair(
      List<Wrapper<?>> wrappers, BiConsumer<World, List<Wrapper<?>>> test) {
    Jobs.run(
        1,
        1,
        world -> wrappers.forEach(a -> wrappers.forEach(b -> test.accept(world, List.of(a, b)))));
  }

  /** A task unwraps its input and wraps the array anew. Returns the array that a taker gets. */
  private <A, B> double[] forward(
      World world, Source kind, Wrapper<A> in, Wrapper<B> out, Function<double[], double[]> pick) {
    Graph g = world.graph("g");
    var source = g.longTemplate("source");
    var middle = g.longTemplate("middle");
    var taker = g.longTemplate("taker");
    A value = in.wrap().apply(array);
    Function<Task, A> input;
    if (kind == Source.GATHERS) {
      var slots = middle.gathers("in", in.codec(), k -> 1);
      var edge = source.edgeTo(slots);
      source.body((k, t) -> edge.send(t, 0, 0, value));
      input = t -> slots.get(t).get(0);
    } else if (kind == Source.PULLS) {
      var edge = source.edgeTo(middle.awaits("go"));
      source.body((k, t) -> edge.signal(t, 0));
      input = middle.pulls("in", in.codec(), k -> 0, k -> value)::get;
    } else {
      var one =
          kind == Source.READS ? middle.reads("in", in.codec()) : middle.takes("in", in.codec());
      var edge = source.edgeTo(one);
      source.body((k, t) -> edge.send(t, 0, value));
      input = one::get;
    }
    var taken = taker.takes("in", out.codec());
    var onward = middle.edgeTo(taken);
    middle.body(
        (k, t) ->
            onward.send(t, 0, in.unwrap().andThen(pick).andThen(out.wrap()).apply(input.apply(t))));
    List<double[]> got = new ArrayList<>();
    taker.body((k, t) -> got.add(out.unwrap().apply(taken.get(t))));
    Jobs.fromOneTask(world, g, source);
    return got.get(0);
  }

  /** Sends the array in two wrappers, the second to a taker. Returns the two arrays that arrive. */
  private <A, B> List<double[]> sendBoth(
      World world, Wrapper<A> a, Wrapper<B> b, boolean firstTakes, boolean flush) {
    Graph g = world.graph("g");
    var source = g.longTemplate("source");
    var both = g.longTemplate("both");
    var first = firstTakes ? both.takes("a", a.codec()) : both.reads("a", a.codec());
    var second = both.takes("b", b.codec());
    var toFirst = source.edgeTo(first);
    var toSecond = source.edgeTo(second);
    source.body(
        (k, t) -> {
          toFirst.send(t, 0, a.wrap().apply(array));
          if (flush) {
            t.flush();
          }
          toSecond.send(t, 0, b.wrap().apply(array));
        });
    List<double[]> got = new ArrayList<>();
    both.body(
        (k, t) ->
            got.addAll(List.of(a.unwrap().apply(first.get(t)), b.unwrap().apply(second.get(t)))));
    Jobs.fromOneTask(world, g, source);
    return got;
  }

  private static Codec<DoubleBuffer> bufferCodec() {
    return new Codec<>() {
      @Override
      public void encode(DoubleBuffer buffer, Encoder out) {
        Codecs.DOUBLES.encode(buffer.array(), out);
      }

      @Override
      public DoubleBuffer decode(Decoder in) {
        return DoubleBuffer.wrap(Codecs.DOUBLES.decode(in));
      }
    };
  }
}
