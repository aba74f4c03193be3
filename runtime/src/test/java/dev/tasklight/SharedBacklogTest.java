package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tasklight.profile.internal.record.ThreadBinding;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Measurement.Backlog;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A value that many tasks of a backlog hold takes its memory once, and is weighed once. */
class SharedBacklogTest {
  /** A reading may also see the signal that ends the wait, and it rounds. */
  private static final Offset<Long> A_SIGNAL = Offset.offset(16L);

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"800, 16", "20000, 1", "20000, 2", "100000, 50", "100000, 100000"})
  void amongWaitingTasks(int tasks, int sharers) throws IOException {
    byte[][] tiles = new byte[tasks / sharers][1000];
    Backlog held =
        weigh(
            tasks,
            0,
            (source, use) -> {
              var toTile = source.edgeTo(use.reads("tile", Codecs.BYTES));
              return (k, t) ->
                  LongStream.range(0, tasks)
                      .forEach(i -> toTile.send(t, i, tiles[(int) i / sharers]));
            });

    assertThat(held.bytes()).isBetween(600L * tiles.length, 1600L * tiles.length);
  }

  @Test
  void inTwoInputsOfReadyAndWaitingTasks() throws IOException {
    byte[][] tiles = new byte[10][100_000];
    Backlog held =
        weigh(
            100,
            50,
            (source, use) -> {
              var left = source.edgeTo(use.reads("left", Codecs.BYTES));
              var right = source.edgeTo(use.reads("right", Codecs.BYTES));
              return (k, t) -> {
                for (int i = 0; i < 100; i++) {
                  left.send(t, i, tiles[i / 10]);
                  right.send(t, i, tiles[i % 10]);
                }
              };
            });

    assertThat(held.bytes()).isCloseTo(1_000_000L, A_SIGNAL);
  }

  @Test
  void inTheSlotsOfGathers() throws IOException {
    byte[][] blocks = new byte[200][1000];
    Backlog held =
        weigh(
            300,
            0,
            (source, use) -> {
              var toSlot = source.edgeTo(use.gathers("all", Codecs.BYTES, k -> blocks.length));
              return (k, t) -> {
                for (int i = 0; i < 300 * blocks.length; i++) {
                  toSlot.send(t, i % 300, i / 300, blocks[i / 300]);
                }
              };
            });

    assertThat(held.bytes()).isCloseTo(200_000L, A_SIGNAL);
  }

  record Job(int id, byte[] table, byte[] own) {}

  @ParameterizedTest
  @ValueSource(ints = {2000, 20_000})
  void insideRecords(int tasks) throws IOException {
    byte[] table = new byte[1_000_000];
    Backlog held =
        weighEach(tasks, Codecs.record(Job.class), i -> new Job(i, table, new byte[100]));

    assertThat(held.bytes()).isCloseTo(table.length + 108L * tasks, withinPercentage(2));
  }

  @Test
  void inTwoInputsOfEachOfManyTasks() throws IOException {
    Backlog held =
        weigh(
            20_000,
            0,
            (source, use) -> {
              var left = source.edgeTo(use.reads("left", Codecs.BYTES));
              var right = source.edgeTo(use.reads("right", Codecs.BYTES));
              return (k, t) -> {
                for (int i = 0; i < 20_000; i++) {
                  byte[] tile = new byte[100];
                  left.send(t, i, tile);
                  right.send(t, i, tile);
                }
              };
            });

    assertThat(held.bytes()).isCloseTo(2_000_000L, withinPercentage(2));
  }

  @Test
  void aFewLargeValuesAreNeitherMissedNorMultiplied() throws IOException {
    Backlog held = weighEach(1000, Codecs.BYTES, i -> new byte[i % 100 == 7 ? 1_000_000 : 100]);

    assertThat(held.bytes()).isCloseTo(10_099_000L, A_SIGNAL);
  }

  @Test
  void norAreTheyInASample() throws IOException {
    Backlog held = weighEach(16_000, Codecs.BYTES, i -> new byte[i % 25 == 7 ? 20_000 : 10]);

    assertThat(held.bytes()).isBetween(6_000_000L, 18_000_000L);
  }

  @ParameterizedTest
  @CsvSource({"x, 100000", "π, 200000"})
  void aStringTakesOneOrTwoBytesACharacter(String letter, long bytes) throws IOException {
    Backlog held = weighEach(100, Codecs.STRING, i -> letter.repeat(1000));

    assertThat(held.bytes()).isCloseTo(bytes, A_SIGNAL);
  }

  @Test
  void aValueOfTheProgramsOwnCodecCountsAsMuchAsThoseThatWereChecked() throws IOException {
    Codec<ByteBuffer> codec = Codecs.adapt(Codecs.BYTES, ByteBuffer::array, ByteBuffer::wrap);
    Backlog held = weighEach(100, codec, i -> ByteBuffer.allocate(10_000));

    assertThat(held.bytes()).isCloseTo(1_000_000L, withinPercentage(2));
  }

  @Test
  void theTasksOfAFlowAreCounted() throws IOException {
    CountDownLatch submitted = new CountDownLatch(1);
    World.inProcess(
        1,
        new String[] {"--threads=1", Traced.option(directory)},
        world -> {
          try (Flow flow = world.flow("f")) {
            var x = flow.data("x", Integer.class, Codecs.LONG, k -> 0, k -> 0L).at(0);
            flow.task("first", 0)
                .updates(x)
                .priority(1)
                .run(
                    t -> {
                      submitted.await();
                      ThreadBinding.thread().recorder().measureBacklog();
                    });
            for (int i = 0; i < 30; i++) {
              flow.task("use", i).reads(x).run(t -> {});
            }
            for (int i = 30; i < 35; i++) {
              flow.task("use", i).run(t -> {});
            }
            submitted.countDown();
            flow.fence();
          }
        });

    assertThat(reading(5, 30).template().name()).isEqualTo("use");
  }

  private <V> Backlog weighEach(int tasks, Codec<V> codec, IntFunction<V> valueOf)
      throws IOException {
    return weigh(
        tasks,
        0,
        (source, use) -> {
          var toValue = source.edgeTo(use.reads("value", codec));
          return (k, t) ->
              IntStream.range(0, tasks).forEach(i -> toValue.send(t, i, valueOf.apply(i)));
        });
  }

  private interface Wiring {
    LongTemplate.Body sends(LongTemplate source, LongTemplate use);
  }

  /** Lets some of the tasks become ready, and counts them while the only worker is busy. */
  private Backlog weigh(int tasks, int ready, Wiring wiring) throws IOException {
    World.inProcess(
        1,
        new String[] {"--threads=1", Traced.option(directory)},
        world -> {
          Graph g = world.graph("g");
          LongTemplate source = g.longTemplate("source");
          LongTemplate use = g.longTemplate("use");
          LongTemplate.Body sends = wiring.sends(source, use);
          var go = source.edgeTo(use.awaits("go"));
          source.body(
              (k, t) -> {
                sends.run(k, t);
                LongStream.range(0, ready).forEach(i -> go.signal(t, i));
                t.flush();
                ThreadBinding.thread().recorder().measureBacklog();
                LongStream.range(ready, tasks).forEach(i -> go.signal(t, i));
              });
          use.body((k, t) -> {});
          Jobs.fromOneTask(world, g, source);
        });

    return reading(ready, tasks - ready);
  }

  private Backlog reading(int ready, int waiting) throws IOException {
    List<Backlog> readings = new ArrayList<>();
    try (Trace trace = Trace.open(directory)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
              if (measurement instanceof Backlog backlog) {
                readings.add(backlog);
              }
            }
          });
    }
    return readings.stream()
        .filter(each -> each.ready() == ready && each.waiting() == waiting)
        .max(Comparator.comparingLong(Backlog::bytes))
        .orElseThrow();
  }
}
