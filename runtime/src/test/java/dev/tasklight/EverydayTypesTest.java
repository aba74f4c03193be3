package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.internal.codec.Derivation;
import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.codec.Seal;
import dev.tasklight.internal.codec.ValueEncoder;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Maps, sets, the JDK's value classes, generic records, adapted and local values, and their keys.
 */
class EverydayTypesTest {
  record Pair<A, B>(A first, B second) {}

  sealed interface Tree<T> {}

  record Leaf<V>(V[] values) implements Tree<V> {}

  record Fork<V>(Tree<V> left, Tree<V> right) implements Tree<V> {}

  record Everything(
      Map<String, List<Pair<Integer, double[]>>> table,
      Set<? extends UUID> ids,
      Optional<BigInteger> integer,
      BigDecimal decimal,
      Pair<Instant, Duration> span,
      BitSet bits,
      Tree<String> tree) {}

  record Page(URI address, Map<String, List<URI>> links) {}

  record Sorted(TreeMap<String, String> names) {}

  record Growing<T>(T value, Growing<Pair<T, T>> more) {}

  record Seed(Growing<String> first) {}

  record Nest(Map<Integer, Optional<Nest>> inner) {}

  record Digest(UUID id, byte[] bytes) {}

  private static final Codec<URI> URIS = Codecs.adapt(Codecs.STRING, URI::toString, URI::create);

  @Test
  void seededValuesSurviveTheWireAndACopy() {
    Codec<Everything> codec = Codecs.record(Everything.class);
    Random random = new Random(18);
    for (int i = 0; i < 200; i++) {
      Everything value = everything(random);
      for (Everything twin : List.of(ValueEncoder.roundTrip(codec, value), codec.copy(value))) {
        assertThat(twin).usingRecursiveComparison().isEqualTo(value);
        assertThat(List.copyOf(twin.table.keySet())).isEqualTo(List.copyOf(value.table.keySet()));
        assertThat(twin.bits).isNotSameAs(value.bits);
      }
    }
  }

  @Test
  void aPartsCodecIsUsedAtAnyDepth() {
    Page page = new Page(null, Map.of("next", List.of(URI.create("a/b"))));
    Codec<Page> codec = Codecs.record(Page.class, Codecs.part(URI.class, URIS));
    assertThat(ValueEncoder.roundTrip(codec, page)).isEqualTo(page);
    assertThat(codec.copy(page)).isEqualTo(page);
    assertThat(Mutability.of(codec)).isEqualTo(Mutability.CUSTOM);
  }

  @Test
  void aRefusalNamesThePartAndTheRemedy() {
    assertThatThrownBy(() -> Codecs.record(Page.class))
        .hasMessageContainingAll(
            "Page.address, of type java.net.URI", "Codecs.part(URI.class, codec)");
    assertThatThrownBy(() -> Codecs.record(Sorted.class))
        .hasMessageContainingAll("Sorted.names", "not declared as a List, Set or Map");
    assertThatThrownBy(() -> Codecs.record(Pair.class))
        .hasMessageContainingAll("Pair.first", "what A stands for");
    assertThatThrownBy(() -> Codecs.record(Seed.class))
        .hasMessageContainingAll("Seed.first.more", "grow without end");
  }

  @Test
  void nestingAndLostElementsAreErrors() {
    Codec<Nest> codec = Codecs.record(Nest.class);
    Nest deepest =
        Stream.iterate(new Nest(Map.of()), n -> new Nest(Map.of(0, Optional.of(n))))
            .skip(499)
            .findFirst()
            .orElseThrow();
    assertThat(ValueEncoder.roundTrip(codec, deepest).inner).hasSize(1);
    assertThatThrownBy(
            () -> ValueEncoder.roundTrip(codec, new Nest(Map.of(0, Optional.of(deepest)))))
        .hasMessageContaining("nests more than 500 deep");
    Codec<Set<Integer>> parity = Codecs.set(Codecs.adapt(Codecs.INT, n -> n % 2, n -> n));
    assertThatThrownBy(() -> ValueEncoder.roundTrip(parity, Set.of(1, 2, 3)))
        .hasMessageContaining("only 2 of 3 elements");
  }

  @Test
  void aLookUpThatReordersAMapIsNoChangeButASwapOfValuesIs() {
    Map<Integer, Integer> map = new LinkedHashMap<>(16, 0.75f, true);
    IntStream.range(0, 5).forEach(i -> map.put(i, i));
    Codec<Object> codec = Derivation.erase(Codecs.map(Codecs.INT, Codecs.INT));
    Seal seal = Seal.of(codec, Mutability.of(codec), map);
    assertThat(map.get(0)).isZero();
    assertThat(seal.isBroken()).isFalse();
    map.putAll(Map.of(1, 2, 2, 1));
    assertThat(seal.isBroken()).isTrue();
  }

  @Test
  void takersNeverShareAPartThatLiesInAMapOrAnOptional() {
    Codec<Map<Integer, Optional<long[]>>> codec =
        Codecs.map(Codecs.INT, Codecs.optional(Codecs.LONGS));
    long[] part = {1};
    List<Map<Integer, Optional<long[]>>> shared =
        deliver(1, codec, List.of(Map.of(0, Optional.of(part)), Map.of(0, Optional.of(part))));
    assertThat(shared.get(0).get(0).orElseThrow()).isNotSameAs(shared.get(1).get(0).orElseThrow());
    List<Map<Integer, Optional<long[]>>> apart =
        List.of(Map.of(0, Optional.of(part)), Map.of(0, Optional.of(new long[1])));
    assertThat(deliver(1, codec, apart).get(0).get(0).orElseThrow()).isSameAs(part);
  }

  @Test
  void aLocalValueMovesEvenIfItsPartsAreHiddenButIsNeverCopiedOrSent() {
    List<Random> opaque = List.of(new Random(1), new Random(2));
    assertThat(deliver(1, Codecs.local(), opaque)).isEqualTo(opaque);
    assertThatThrownBy(() -> deliver(1, Codecs.local(), List.of(opaque.get(0), opaque.get(0))))
        .hasMessageContaining("with Codecs.local() cannot be copied");
    assertThatThrownBy(() -> deliver(2, Codecs.local(), opaque))
        .hasMessageContaining("cannot leave its rank");
  }

  @Test
  void bytesAndUuidsAreKeysByContent(@TempDir Path dir) throws IOException {
    UUID id = new UUID(5, 5);
    World.inProcess(
        2,
        new String[] {"--threads=1", Traced.option(dir)},
        world -> {
          Graph g = world.graph("keys");
          var join = g.template("join", Digest.class);
          var inputs = List.of(join.reads("a", Codecs.INT), join.reads("b", Codecs.INT));
          join.body(
              (k, t) ->
                  assertThat(inputs.get(0).get(t))
                      .isEqualTo(inputs.get(1).get(t))
                      .isEqualTo(k.bytes[0]));
          try (Run run = g.start()) {
            byte[] reused = new byte[1];
            for (int i = -10; i < 10; i++) {
              reused[0] = (byte) i;
              run.seed(inputs.get(world.rank()), new Digest(new UUID(5, 5), reused), i);
            }
            run.fence();
          }
        });
    assertThat(Traced.read(dir).ran("join"))
        .hasSize(20)
        .allSatisfy(task -> assertThat(task.key()).containsEntry("id", id.toString()));
  }

  /** Sends value i from one task to taker i, and returns what the takers got. */
  private static <V> List<V> deliver(int ranks, Codec<V> codec, List<V> values) {
    Map<Long, V> got = new ConcurrentHashMap<>();
    Jobs.run(
        ranks,
        1,
        world -> {
          Graph g = world.graph("deliver");
          var source = g.longTemplate("source");
          var taker = g.longTemplate("taker").keymap(k -> (int) k % ranks);
          var in = taker.takes("in", codec);
          var edge = source.edgeTo(in);
          source.body(
              (k, t) ->
                  IntStream.range(0, values.size()).forEach(i -> edge.send(t, i, values.get(i))));
          taker.body((k, t) -> got.put(k, in.get(t)));
          Jobs.fromOneTask(world, g, source);
        });
    return List.copyOf(new TreeMap<>(got).values());
  }

  private static Everything everything(Random random) {
    Map<String, List<Pair<Integer, double[]>>> table = new LinkedHashMap<>();
    Set<UUID> ids = new HashSet<>();
    for (int i = random.nextInt(5); i > 0; i--) {
      table.put(
          "k" + random.nextInt(),
          i == 3 ? null : List.of(new Pair<>(i, random.doubles(i).toArray())));
      ids.add(new UUID(random.nextLong(), random.nextLong()));
    }
    BigInteger big = new BigInteger(random.nextInt(300), random).subtract(BigInteger.TEN.pow(20));
    return new Everything(
        table,
        ids,
        Optional.of(big).filter(any -> random.nextBoolean()),
        new BigDecimal(big, random.nextInt()),
        new Pair<>(
            Instant.ofEpochSecond(random.nextInt(), random.nextInt()),
            Duration.ofNanos(random.nextLong())),
        BitSet.valueOf(random.longs(random.nextInt(4)).toArray()),
        new Fork<>(new Leaf<>(new String[] {"s" + random.nextInt(), null}), null));
  }

  private record Handle(Random source, int[] counts) {}

  @Test
  void theOrdinaryPartsOfALocalValueAreNotSharedBetweenItsOwners() {
    Codec<Handle> codec = Codecs.record(Handle.class, Codecs.part(Random.class, Codecs.local()));
    int[] counts = {7};
    List<Handle> sent =
        List.of(new Handle(new Random(1), counts), new Handle(new Random(2), counts));
    List<Handle> taken = deliver(1, codec, sent);
    assertThat(taken)
        .extracting(Handle::source)
        .containsExactly(sent.get(0).source, sent.get(1).source);
    assertThat(taken.get(0).counts).containsExactly(7).isNotSameAs(taken.get(1).counts);

    Jobs.run(
        1,
        1,
        world -> {
          try (Flow flow = world.flow("f")) {
            var handles = flow.data("h", Integer.class, codec, k -> 0, sent::get);
            var first = handles.at(0);
            flow.task("set", 0).updates(first).run(t -> first.set(t, sent.get(1)));
            flow.fence();
            Handle set = handles.owned().values().iterator().next();
            assertThat(set.source).isSameAs(sent.get(1).source);
            assertThat(set.counts).containsExactly(7).isNotSameAs(counts);
          }
        });
  }
}
