package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Large values, whose pieces are encoded, carried and decoded at the same time. */
class StreamingTest {
  private static final int LENGTH = 100_000;
  private static final int HOPS = 20;

  record Pair(String name, long[] first, long[] second) {}

  @Test
  void aRecordOfLargeArraysArrivesWhole() {
    bounce(Codecs.record(Pair.class));
  }

  @Test
  void aCodecMayRefillAnArrayThatItHasWritten() {
    bounce(
        new Codec<>() {
          @Override
          public void encode(Pair pair, Encoder out) {
            out.writeString(pair.name());
            long[] scratch = pair.first().clone();
            Codecs.LONGS.encode(scratch, out);
            System.arraycopy(pair.second(), 0, scratch, 0, LENGTH);
            Codecs.LONGS.encode(scratch, out);
          }

          @Override
          public Pair decode(Decoder in) {
            return new Pair(in.readString(), Codecs.LONGS.decode(in), Codecs.LONGS.decode(in));
          }
        });
  }

  record Cells(long[] values) {}

  record Tile(Cells cells, @Nullable Thread unsent) {}

  @Test
  void aCodecMayRefillAnArrayInARecordThatHasALocalPart() {
    Codec<Cells> inHalves =
        new Codec<>() {
          @Override
          public void encode(Cells cells, Encoder out) {
            long[] scratch = new long[LENGTH];
            for (int half = 0; half < 2; half++) {
              System.arraycopy(cells.values(), half * LENGTH, scratch, 0, LENGTH);
              out.writeLongs(scratch, 0, LENGTH);
            }
          }

          @Override
          public Cells decode(Decoder in) {
            long[] values = new long[2 * LENGTH];
            in.readLongs(values, 0, values.length);
            return new Cells(values);
          }
        };
    Codec<Tile> codec =
        Codecs.record(
            Tile.class,
            Codecs.part(Cells.class, inHalves),
            Codecs.part(Thread.class, Codecs.local()));
    long[] sent = LongStream.range(0, 2 * LENGTH).toArray();
    AtomicReference<long[]> received = new AtomicReference<>();
    Jobs.run(
        2,
        1,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var reader = g.longTemplate("reader").keymap(k -> 1);
          var in = reader.reads("in", codec);
          var edge = source.edgeTo(in);
          source.body((k, t) -> edge.send(t, 0, new Tile(new Cells(sent), null)));
          reader.body((k, t) -> received.set(in.get(t).cells().values()));
          Jobs.fromOneTask(world, g, source);
        });
    assertThat(Arrays.mismatch(received.get(), sent)).isEqualTo(-1);
  }

  private static void bounce(Codec<Pair> codec) {
    Jobs.run(
        2,
        1,
        world -> {
          Graph g = world.graph("g");
          var hop = g.longTemplate("hop").keymap(k -> (int) (k % 2));
          var in = hop.takes("in", codec);
          var onward = hop.edgeTo(in);
          hop.body(
              (k, t) -> {
                Pair expected = pairOf(k);
                assertThat(in.get(t).name()).isEqualTo(expected.name());
                assertThat(Arrays.mismatch(in.get(t).first(), expected.first())).isEqualTo(-1);
                assertThat(Arrays.mismatch(in.get(t).second(), expected.second())).isEqualTo(-1);
                if (k + 1 < HOPS) {
                  onward.send(t, k + 1, pairOf(k + 1));
                }
              });
          try (Run run = g.start()) {
            if (world.rank() == 1) {
              run.seed(in, 0, pairOf(0));
            }
            run.fence();
            assertThat(Jobs.sum(world, run.tasksRun())).isEqualTo(HOPS);
          }
        });
  }

  private static Pair pairOf(long hop) {
    return new Pair(
        "hop " + hop,
        LongStream.range(hop, hop + LENGTH).toArray(),
        LongStream.range(-hop - LENGTH, -hop).toArray());
  }
}
