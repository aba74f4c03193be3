package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A transport has only a few blocks, so a large value must give back all that it came in. */
@Timeout(60)
class LentBlocksTest {
  /** Fits one piece, so a rank that holds a block has the whole value. */
  private static final int LENGTH = 8_000;

  /** A codec of the program's own, whose values wait in their blocks for a worker. */
  private static final Codec<long[]> OWN = Codecs.adapt(Codecs.LONGS, long[]::clone, long[]::clone);

  private final AtomicInteger holders = new AtomicInteger();

  @Test
  void aFlowGivesBackTheBlocksOfWhatItHasDecoded() {
    LendingTransport.run(
        holders,
        world -> {
          try (Flow flow = world.flow("f")) {
            submitTransfer(flow, dataOf(flow));
            flow.fence();
          }
        });
    assertThat(holders).hasValue(0);
  }

  @Test
  void aFlowThatFailsGivesBackTheBlocksOfWhatCameEarly() {
    LendingTransport.run(
        holders,
        world -> {
          Flow flow = world.flow("f");
          Data<Integer, long[]> data = dataOf(flow);
          // Rank 1's loop never gets as far as the task that needs the value.
          if (world.rank() == 0) {
            assertThatThrownBy(() -> sendAndFail(flow, data)).hasMessageContaining("broken");
          }
          world.barrier();
          if (world.rank() == 1) {
            assertThatThrownBy(flow::fence).hasMessageContaining("broken");
          }
          flow.close();
        });
    assertThat(holders).hasValue(0);
  }

  private void sendAndFail(Flow flow, Data<Integer, long[]> data) {
    submitTransfer(flow, data);
    flow.task("fail", 0)
        .updates(data.at(0))
        .run(
            t -> {
              while (holders.get() == 0) {
                Thread.sleep(1);
              }
              throw new IllegalStateException("broken");
            });
    flow.fence();
  }

  @Test
  void aCodecThatThrowsHalfWayGivesBackTheBlocks() {
    Codec<long[]> broken =
        new Codec<>() {
          @Override
          public void encode(long[] values, Encoder out) {
            out.writeLongs(values, 0, values.length);
          }

          @Override
          public long[] decode(Decoder in) {
            in.readLongs(new long[LENGTH], 0, LENGTH / 2);
            throw new IllegalStateException("broken");
          }
        };
    LendingTransport.run(
        holders,
        world -> {
          Graph g = world.graph("g");
          var reader = g.longTemplate("reader").keymap(k -> 1);
          var in = reader.reads("in", broken);
          reader.body((k, t) -> {});
          assertThatThrownBy(
                  () -> Jobs.seedAndFence(world, g, run -> run.seed(in, 0, new long[LENGTH])))
              .hasMessageContaining("broken");
        });
    assertThat(holders).hasValue(0);
  }

  private static Data<Integer, long[]> dataOf(Flow flow) {
    return flow.data("a", Integer.class, OWN, k -> k % 2, k -> new long[LENGTH]);
  }

  /** Makes rank 0 send a value to rank 1. */
  private static void submitTransfer(Flow flow, Data<Integer, long[]> data) {
    flow.task("read", 0).reads(data.at(0)).updates(data.at(1)).run(t -> {});
  }
}
