package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.comm.internal.wire.WireWriter;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncoderMemoryTest {
  private final AtomicReference<WireWriter> used = new AtomicReference<>();

  private final Codec<long[]> spy =
      new Codec<>() {
        @Override
        public void encode(long[] value, Encoder out) {
          used.set((WireWriter) out);
          Codecs.LONGS.encode(value, out);
        }

        @Override
        public long[] decode(Decoder in) {
          return Codecs.LONGS.decode(in);
        }
      };

  @ParameterizedTest
  @ValueSource(ints = {1, 6})
  void aThreadKeepsNothingOfALargeValueThatItHasSent(int receivers) {
    long[] value = LongStream.range(0, 100_000).toArray();
    long[] keys = LongStream.rangeClosed(1, receivers).toArray();
    Jobs.run(
        receivers + 1,
        1,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var target = g.longTemplate("target").keymap(k -> (int) k);
          var in = target.reads("in", spy);
          var out = source.edgeTo(in);
          source.body((k, t) -> out.broadcast(t, keys, value));
          target.body((k, t) -> assertThat(in.get(t)).isEqualTo(value));
          Jobs.fromOneTask(world, g, source);
        });
    assertThat(used.get().size()).isZero();
  }
}
