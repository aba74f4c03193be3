package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded random flows, held against the same loop run on one thread. */
class RandomFlowTest {
  private static final Duration DELAY = Duration.ofNanos(300_000);

  /** One task. It changes its data in place, or replaces them. */
  private record Op(
      int[] reads, int[] updates, boolean replaces, int priority, boolean fenceAfter) {
    void apply(int number, Function<Integer, long[]> get, BiConsumer<Integer, long[]> set) {
      long sum = number;
      for (int datum : reads) {
        sum = sum * 31 + get.apply(datum)[0];
      }
      for (int datum : updates) {
        long[] value = replaces ? get.apply(datum).clone() : get.apply(datum);
        sum = sum * 37 + value[value.length - 1];
        Arrays.fill(value, sum);
        if (replaces) {
          set.accept(datum, value);
        }
      }
    }

    int rank(int ranks) {
      return (updates.length > 0 ? updates[0] : reads[0]) % ranks;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void givesWhatTheSequentialLoopGives(int ranks) {
    for (int seed = 100 * ranks; seed < 100 * ranks + 3; seed++) {
      List<Op> ops = ops(seed, 400);
      Map<Integer, long[]> expected = new HashMap<>();
      for (int i = 0; i < ops.size(); i++) {
        ops.get(i).apply(i, d -> expected.computeIfAbsent(d, RandomFlowTest::load), expected::put);
      }
      // A codec of the program's own is decoded on a worker, and a ready-made one on arrival.
      Codec<long[]> codec =
          seed % 2 == 0 ? Codecs.LONGS : Codecs.adapt(Codecs.LONGS, v -> v, v -> v);
      boolean drops = seed % 3 == 0;
      DelayedTransport.run(
          ranks,
          seed,
          DELAY,
          List.of("--threads=" + (1 + seed % 2)),
          world -> {
            Map<Integer, long[]> all = run(world, ops, codec, drops);
            assertThat(all).hasSize(world.rank() == 0 ? expected.size() : 0);
            all.forEach((d, value) -> assertThat(value).isEqualTo(expected.get(d)));
          });
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 5})
  void aBudgetSmallerThanOneValueCausesNoDeadlock(int ranks) {
    Jobs.withProperty("tasklight.backlog", "1k", () -> givesWhatTheSequentialLoopGives(ranks));
  }

  @Test
  void aVersionTravelsToARankOnceAndTheTraceHoldsEveryDependency(@TempDir Path dir)
      throws IOException {
    int ranks = 4;
    List<Op> ops = ops(7, 500);
    DelayedTransport.run(
        ranks,
        7,
        DELAY,
        List.of("--threads=2", Traced.option(dir)),
        world -> run(world, ops, Codecs.LONGS, false));
    Traced traced = Traced.read(dir);
    Map<Long, Traced.Ran> byNumber = new HashMap<>();
    traced.ran("op").forEach(task -> byNumber.put((Long) task.key().get("key"), task));
    assertThat(byNumber).hasSize(ops.size());

    Set<List<Integer>> journeys = new HashSet<>(); // Datum, its last writer, destination.
    Map<Integer, Integer> writers = new HashMap<>();
    Map<Integer, Set<Integer>> readers = new HashMap<>();
    for (int i = 0; i < ops.size(); i++) {
      Op op = ops.get(i);
      int rank = op.rank(ranks);
      Set<Integer> earlier = new HashSet<>();
      for (int d :
          IntStream.concat(Arrays.stream(op.reads), Arrays.stream(op.updates))
              .distinct()
              .toArray()) {
        int writer = writers.getOrDefault(d, -1);
        earlier.add(writer);
        if (d % ranks != rank && (writer < 0 || ops.get(writer).rank(ranks) != rank)) {
          journeys.add(List.of(d, writer, rank));
        }
        Set<Integer> since = readers.computeIfAbsent(d, none -> new HashSet<>());
        if (Arrays.stream(op.updates).anyMatch(updated -> updated == d)) {
          since.stream()
              .filter(reader -> ops.get(reader).rank(ranks) == rank)
              .forEach(earlier::add);
          since.clear();
          writers.put(d, i);
          if (d % ranks != rank) {
            journeys.add(List.of(d, i, d % ranks));
          }
        } else {
          since.add(i);
        }
      }
      Traced.Ran ran = byNumber.get((long) i);
      assertThat(ran.rank()).isEqualTo(rank);
      assertThat(
              ran.sources().stream()
                  .flatMap(traced::producers)
                  .map(RandomFlowTest::numberOf)
                  .collect(Collectors.toSet()))
          .isEqualTo(earlier);
    }
    assertThat(traced.work()).hasSize(journeys.size());
  }

  private static int numberOf(Traced.Ran task) {
    return task.template().equals("op") ? ((Long) task.key().get("key")).intValue() : -1;
  }

  private static Map<Integer, long[]> run(
      World world, List<Op> ops, Codec<long[]> codec, boolean drops) {
    try (Flow flow = world.flow("random")) {
      var x = flow.data("x", Integer.class, codec, d -> d % world.ranks(), RandomFlowTest::load);
      for (int i = 0; i < ops.size(); i++) {
        Op op = ops.get(i);
        int number = i;
        Flow.TaskBuilder task = flow.task("op", i).priority(op.priority);
        Arrays.stream(op.reads).forEach(d -> task.reads(x.at(d)));
        Arrays.stream(op.updates).forEach(d -> task.updates(x.at(d)));
        task.run(t -> op.apply(number, d -> x.at(d).get(t), (d, value) -> x.at(d).set(t, value)));
        if (drops && i % 5 == 0) {
          x.at(op.reads[0]).dropCopies();
        }
        if (op.fenceAfter) {
          flow.fence();
        }
      }
      return x.gather(0);
    }
  }

  /** One datum is large enough to travel in pieces, which small messages overtake. */
  private static long[] load(int datum) {
    long[] value = new long[datum == 1 ? 20_000 : 2];
    Arrays.fill(value, datum);
    return value;
  }

  private static List<Op> ops(long seed, int count) {
    Random random = new Random(seed);
    int data = 4 + random.nextInt(30);
    return Stream.generate(
            () ->
                new Op(
                    random
                        .ints(1 + random.nextInt(random.nextInt(10) == 0 ? 20 : 3), 0, data)
                        .toArray(),
                    random.ints(random.nextInt(4), 0, data).toArray(),
                    random.nextInt(4) == 0,
                    random.nextInt(3) - 1,
                    random.nextInt(100) == 0))
        .limit(count)
        .toList();
  }
}
