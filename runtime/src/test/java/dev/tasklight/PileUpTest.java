package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** More tasks wait, or are ready, than a rank keeps as objects. */
class PileUpTest {
  private static final int TASKS = 1_200_000;
  private static final int SENDS_PER_FLUSH = 100;

  /** Too wide to be its own bits, so that tasks are told apart by the key object. */
  record Wide(long number, long negated) {
    static Wide of(long number) {
      return new Wide(number, -number);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void eachTaskRunsOnceWithItsOwnValuesInWhateverOrderTheyCame(int workers) {
    AtomicIntegerArray runs = new AtomicIntegerArray(TASKS);
    List<String> words = List.of("one", "two", "three", "four", "five");
    Jobs.run(
        1,
        workers,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var triple = g.template("triple", Wide.class);
          var whole = triple.reads("whole", Codecs.INT);
          var real = triple.reads("real", Codecs.DOUBLE);
          var word = triple.reads("word", Codecs.STRING);
          var toWhole = source.edgeTo(whole);
          var toReal = source.edgeTo(real);
          var toWord = source.edgeTo(word);
          source.body(
              (round, t) -> {
                for (int pass = 0; pass < 3; pass++) {
                  int shift = pass;
                  generate(
                      t,
                      k -> {
                        switch ((k + shift) % 3) {
                          case 0 -> toWhole.send(t, Wide.of(k), -k);
                          case 1 -> toReal.send(t, Wide.of(k), k / -7.0);
                          default -> toWord.send(t, Wide.of(k), words.get(k % 5));
                        }
                      });
                }
              });
          triple.body(
              (key, t) -> {
                int k = (int) key.number();
                if (List.of(whole.get(t), real.get(t), word.get(t))
                    .equals(List.of(-k, k / -7.0, words.get(k % 5)))) {
                  runs.incrementAndGet(k);
                }
              });
          Jobs.fromOneTask(world, g, source);
        });
    assertThat(IntStream.range(0, TASKS).filter(k -> runs.get(k) != 1).limit(5)).isEmpty();
  }

  /** In a small table, probes wrap around. */
  @ParameterizedTest
  @ValueSource(ints = {400, TASKS / 2})
  void scatteredTasksAreStillFoundAfterOthersHaveLeft(int waitingAtOnce) {
    IntToLongFunction scattered = k -> k * 741_637L % TASKS; // Coprime, so a permutation.
    Jobs.run(
        1,
        1,
        world -> {
          Pairs pairs = new Pairs(world);
          pairs.run(
              (unused, t) ->
                  generate(
                      t,
                      k -> {
                        long key = scattered.applyAsLong(k);
                        pairs.toFirst.send(t, key, key);
                        pairs.toSecond.signal(t, scattered.applyAsLong(k + waitingAtOnce));
                      }));
          assertThat(pairs.ran).isEqualTo(TASKS);
          assertThat(pairs.sumOfKeys).isEqualTo((long) TASKS * (TASKS - 1) / 2);
        });
  }

  @Test
  void burstsAfterAPileHasLeftInScatteredOrderDoNotCostAPageEach() {
    int staying = TASKS / 4;
    int leaving = TASKS - staying;
    long[] allocated = {0};
    Jobs.run(
        1,
        1,
        world -> {
          Pairs pairs = new Pairs(world);
          pairs.run(
              (unused, t) -> {
                generate(t, key -> pairs.toFirst.send(t, key, (long) key));
                generate(t, leaving, k -> pairs.toSecond.signal(t, staying + k * 7919L % leaving));
                allocated[0] -= allocatedBytes();
                for (int burst = 0; burst < TASKS / SENDS_PER_FLUSH; burst++) {
                  long first = TASKS + (long) burst * SENDS_PER_FLUSH;
                  generate(t, SENDS_PER_FLUSH, k -> pairs.toFirst.send(t, first + k, first + k));
                  generate(t, SENDS_PER_FLUSH, k -> pairs.toSecond.signal(t, first + k));
                }
                allocated[0] += allocatedBytes();
                generate(t, staying, key -> pairs.toSecond.signal(t, key));
              });
          assertThat(pairs.ran).isEqualTo(2 * TASKS);
        });
    assertThat(allocated[0] / TASKS).as("bytes a task").isBetween(1L, 1000L);
  }

  @Test
  void eachTaskRunsOnceWhileAnotherRunSharesTheWorker() {
    Jobs.run(
        1,
        1,
        world -> {
          Graph other = world.graph("other");
          other.longTemplate("unused").body((k, t) -> {});
          try (Run open = other.start()) {
            Pairs pairs = new Pairs(world);
            pairs.run((k, t) -> generate(t, key -> pairs.sendBoth(t, key)));
            open.fence();
            assertThat(pairs.ran).isEqualTo(TASKS);
            assertThat(pairs.sumOfKeys).isEqualTo((long) TASKS * (TASKS - 1) / 2);
          }
        });
  }

  @Test
  void theTraceNamesTheFlushThatBroughtEachInput(@TempDir Path out) throws IOException {
    World.inProcess(
        1,
        new String[] {"--threads=1", Traced.option(out)},
        world -> {
          Pairs pairs = new Pairs(world);
          pairs.run(
              (k, t) -> {
                generate(t, key -> pairs.toFirst.send(t, key, (long) key));
                generate(t, key -> pairs.toSecond.signal(t, key));
              });
        });
    long[] rightlyTraced = {0};
    try (Trace trace = Trace.open(out)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
              long flush = ((Number) task.key().get("key")).longValue() / SENDS_PER_FLUSH;
              if (task.sourceCount() == 2
                  && Sources.ordinal(task.source(0)) == flush
                  && Sources.ordinal(task.source(1)) == flush + TASKS / SENDS_PER_FLUSH) {
                rightlyTraced[0]++;
              }
            }
          });
    }
    assertThat(rightlyTraced[0]).isEqualTo(TASKS);
  }

  @Test
  void aStuckReportCountsThemAllAndNamesTheLowestThoughItCameLast() {
    Jobs.run(
        1,
        1,
        world -> {
          Pairs pairs = new Pairs(world);
          LongTemplate.Body descending =
              (k, t) -> generate(t, key -> pairs.toSecond.signal(t, TASKS - 1 - key));
          assertThatThrownBy(() -> pairs.run(descending))
              .isInstanceOf(GraphStuckException.class)
              .hasMessageContaining("1,200,000 tasks can never run")
              .hasMessageContaining("pair 0 on rank 0 never received 'first'");
        });
  }

  @Test
  void aSecondValueForTheLastOfThemIsRefused() {
    Jobs.run(
        1,
        1,
        world -> {
          Pairs pairs = new Pairs(world);
          LongTemplate.Body repeating =
              (k, t) -> {
                generate(t, key -> pairs.toFirst.send(t, key, (long) key));
                pairs.toFirst.send(t, TASKS - 1, 0L);
              };
          assertThatThrownBy(() -> pairs.run(repeating))
              .isInstanceOf(TaskFailedException.class)
              .hasMessageContainingAll("pair 1199999", "a second value for 'first'");
        });
  }

  @Test
  void aGeneratorThatFailsLeavesNoneOfThemToRun() {
    Jobs.run(
        1,
        1,
        world -> {
          Pairs failing = new Pairs(world);
          LongTemplate.Body throwing =
              (k, t) -> {
                generate(t, key -> failing.sendBoth(t, key));
                throw new IllegalStateException("out of ideas");
              };
          assertThatThrownBy(() -> failing.run(throwing)).hasMessageContaining("out of ideas");
          Pairs next = new Pairs(world);
          next.run((k, t) -> next.sendBoth(t, 7));
          assertThat(List.of(failing.ran, next.ran)).containsExactly(0, 1);
        });
  }

  private static long allocatedBytes() {
    return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
  }

  private static void generate(Task t, IntConsumer send) {
    generate(t, TASKS, send);
  }

  private static void generate(Task t, int sends, IntConsumer send) {
    for (int k = 0; k < sends; k++) {
      send.accept(k);
      if ((k + 1) % SENDS_PER_FLUSH == 0) {
        t.flush();
      }
    }
  }

  /** Tasks that take their own key and a signal, for one worker. */
  private static final class Pairs {
    final LongEdge<Long> toFirst;
    final LongEdge<Void> toSecond;
    int ran;
    long sumOfKeys;

    private final World world;
    private final Graph graph;
    private final LongTemplate source;

    Pairs(World world) {
      this.world = world;
      graph = world.graph("pairs");
      source = graph.longTemplate("source");
      var pair = graph.longTemplate("pair");
      var first = pair.reads("first", Codecs.LONG);
      toFirst = source.edgeTo(first);
      toSecond = source.edgeTo(pair.awaits("second"));
      pair.body(
          (k, t) -> {
            if (first.get(t) != k) {
              throw new AssertionError("it got " + first.get(t));
            }
            ran++;
            sumOfKeys += k;
          });
    }

    void sendBoth(Task t, long key) {
      toFirst.send(t, key, key);
      toSecond.signal(t, key);
    }

    void run(LongTemplate.Body generator) {
      source.body(generator);
      Jobs.fromOneTask(world, graph, source);
    }
  }
}
