package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.Traced.Ran;
import dev.tasklight.Traced.Sent;
import dev.tasklight.trace.MessageKind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RandomGraphTest {
  /** Raise it with {@code -Drandom.graphs=N} for a soak. */
  private static final int GRAPHS = Integer.getInteger("random.graphs", 32);

  private static final Duration DELAY = Duration.ofMillis(1);

  static IntStream seeds() {
    return IntStream.range(0, GRAPHS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void resultsEqualASequentialEvaluationAndNoFenceIsEarly(int seed) {
    int ranks = 1 + seed % 8;
    run(new RandomDag(seed, 200), RandomForm.ALL, ranks, 1 + seed / 8 % 4, seed, p -> p.run(3));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aBudgetOfAFewMessagesGivesTheSameResults(int seed) {
    RandomDag dag = new RandomDag(500 + seed, 120);
    Jobs.withProperty(
        "tasklight.backlog",
        seed % 2 == 0 ? "1k" : "8k",
        () -> run(dag, RandomForm.ALL, 2 + seed % 5, 1 + seed / 5 % 3, seed, p -> p.run(2)));
  }

  @ParameterizedTest
  @CsvSource({"2,1,1k", "2,3,100k", "3,1,100k", "3,2,1k", "5,1,8k", "4,6,8k"})
  void graphsThatFloodAllRanksAtOnceNeverDeadlock(int ranks, int threads, String budget) {
    for (int round = 0; round < Math.max(1, GRAPHS / 32); round++) {
      int seed = 100 * round + 10 * ranks + threads;
      Jobs.withProperty(
          "tasklight.backlog",
          budget,
          () -> Jobs.run(ranks, threads, world -> Floods.run(world, seed)));
    }
  }

  static IntStream shuffleSeeds() {
    return IntStream.range(0, Math.max(1, GRAPHS / 8));
  }

  @ParameterizedTest
  @MethodSource("shuffleSeeds")
  void ranksThatFloodEachOtherHoldNoMoreThanTheManualSays(int seed, @TempDir Path directory) {
    Shuffles.Shape shape = Shuffles.Shape.of(seed);
    Jobs.withProperty(
        "tasklight.backlog",
        Integer.toString(shape.budget()),
        () ->
            Jobs.run(
                shape.ranks(),
                shape.threads(),
                world -> Shuffles.run(world, seed, directory.resolve("ledger"))));
  }

  @ParameterizedTest
  @CsvSource({"1,8", "1,16", "1,32", "2,32"})
  void manyWorkersGiveTheSameResults(int ranks, int threads) {
    int seed = 100 * ranks + threads;
    run(new RandomDag(seed, 600), RandomForm.ALL, ranks, threads, seed, p -> p.run(2));
  }

  @ParameterizedTest
  @CsvSource({"1,1", "1,4", "1,32", "2,2", "3,8", "5,1"})
  void aRetryAfterPlantedFailuresGivesTheSameResults(int ranks, int threads) {
    int seed = 1000 * ranks + threads;
    RandomDag dag = new RandomDag(seed, 200);
    Consumer<RandomProgram> failThriceThenSucceed =
        program -> {
          for (int attempt = 0; attempt < 3; attempt++) {
            program.runAndFail(dag.choice(attempt, 20, dag.tasks));
          }
          program.run(2);
        };
    run(dag, RandomForm.ALL, ranks, threads, seed, failThriceThenSucceed);
  }

  @ParameterizedTest
  @CsvSource({"1,1", "1,32", "3,2"})
  void checkedModeFindsNoFaultInAProgramThatKeepsTheRules(int ranks, int threads) {
    RandomDag dag = new RandomDag(99 + threads, 600);
    Jobs.withProperty(
        "tasklight.checked",
        "true",
        () -> run(dag, RandomForm.ALL, ranks, threads, 99, p -> p.run(1)));
  }

  @ParameterizedTest
  @CsvSource({"1,2,300", "3,2,300", "64,1,900"})
  void theTraceHoldsExactlyTheTasksAndTheirDependencies(
      int ranks, int threads, int tasks, @TempDir Path out) throws IOException {
    RandomDag dag = new RandomDag(ranks, tasks);
    // With one form, all that a task sends is one broadcast.
    run(dag, List.of(RandomForm.ARRAY), ranks, threads, ranks, p -> p.run(1), Traced.option(out));

    Traced traced = Traced.read(out);
    assertThat(traced.tasks.values().stream().map(RandomGraphTest::idOf).sorted())
        .containsExactlyElementsOf(IntStream.range(0, tasks).boxed().toList());
    for (Ran task : traced.tasks.values()) {
      Stream<Integer> expected =
          IntStream.range(0, dag.inputsOf(idOf(task)).size())
              .boxed()
              .flatMap(input -> dag.arcsInto(idOf(task), input).stream().map(RandomDag.Arc::from))
              .filter(from -> from != RandomDag.SEED);
      assertThat(task.sources().stream().flatMap(traced::producers).map(RandomGraphTest::idOf))
          .containsExactlyInAnyOrderElementsOf(expected.toList());
    }
    if (ranks == 64) {
      assertBroadcastsAreRelayed(traced);
    }
  }

  private static void assertBroadcastsAreRelayed(Traced traced) {
    List<Sent> hops =
        traced.work().stream().filter(m -> m.kind() == MessageKind.BROADCAST).toList();
    Map<Ran, List<Sent>> byProducer =
        hops.stream()
            .collect(
                Collectors.groupingBy(
                    hop -> traced.producers(hop.cause()).findAny().orElseThrow()));
    assertThat(byProducer.values()).anyMatch(broadcast -> broadcast.size() > 50);
    for (List<Sent> broadcast : byProducer.values()) {
      assertThat(broadcast).extracting(Sent::to).doesNotHaveDuplicates();
      assertThat(broadcast.stream().collect(Collectors.groupingBy(Sent::from)).values())
          .allMatch(copies -> copies.size() <= 8);
    }
  }

  private static int idOf(Ran task) {
    return ((Long) task.key().get("id")).intValue();
  }

  private static void run(
      RandomDag dag,
      List<RandomForm<?>> forms,
      int ranks,
      int threads,
      int seed,
      Consumer<RandomProgram> main,
      String... args) {
    AtomicIntegerArray timesRun = new AtomicIntegerArray(dag.tasks);
    DelayedTransport.run(
        ranks,
        seed,
        DELAY,
        Stream.concat(Stream.of("--threads=" + threads), Stream.of(args)).toList(),
        world -> main.accept(new RandomProgram(dag, forms, world, timesRun)));
  }
}
