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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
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
    run(new RandomDag(seed, 200), 1 + seed % 8, seed, 3, "--threads=" + (1 + seed / 8 % 4));
  }

  @Test
  void checkedModeFindsNoFaultInAProgramThatKeepsTheRules() {
    Jobs.withProperty(
        "tasklight.checked", "true", () -> run(new RandomDag(99, 200), 3, 99, 1, "--threads=2"));
  }

  @ParameterizedTest
  @CsvSource({"1,2,300", "3,2,300", "64,1,900"})
  void theTraceHoldsExactlyTheTasksAndTheirDependencies(
      int ranks, int threads, int tasks, @TempDir Path out) throws IOException {
    RandomDag dag = new RandomDag(ranks, tasks);
    run(dag, ranks, ranks, 1, "--threads=" + threads, Traced.option(out));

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

  private static void run(RandomDag dag, int ranks, int seed, int epochs, String... args) {
    AtomicIntegerArray timesRun = new AtomicIntegerArray(dag.tasks);
    DelayedTransport.run(
        ranks,
        seed,
        DELAY,
        List.of(args),
        world -> new RandomProgram(dag, world, timesRun).run(epochs));
  }
}
