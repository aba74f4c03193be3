package dev.tasklight.comm.internal.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RingTest {
  @Test
  void recordsComeOutWholeAndStaleBytesNeverPassForAHeader() {
    ByteBuffer memory = ByteBuffer.allocateDirect(Ring.footprint(4096));
    Ring.Writer writer = new Ring.Writer(memory);
    Ring.Reader reader = new Ring.Reader(memory);
    Queue<byte[]> expected = new ArrayDeque<>();
    Random random = new Random(1);
    for (int step = 0; step < 50_000; step++) {
      byte[] payload = new byte[1 + random.nextInt(step % 3 == 0 ? writer.longestPayload() : 70)];
      Arrays.fill(payload, (byte) (1 + step % 255));
      boolean filling = step / 200 % 2 == 0;
      if (!writer.hasRoomFor(payload.length)) {
        assertThat(expected).as("an empty ring has room for any record").isNotEmpty();
      } else if (filling || random.nextInt(3) == 0) {
        writer.write(payload.length, payload, 0, payload.length);
        expected.add(payload);
        continue;
      }
      byte[] oldest = expected.poll();
      assertThat(reader.next()).isEqualTo(oldest == null ? 0 : oldest.length);
      if (oldest != null) {
        assertThat(reader.payload().mismatch(ByteBuffer.wrap(oldest))).isEqualTo(-1);
        reader.remove();
      }
    }
  }

  @Test
  void aHostsTotalIsBoundedWhateverItsRanksAndItsFreeSpace() {
    for (long free : new long[] {1L << 40, 64 << 20, 3 << 20}) {
      IntStream.rangeClosed(2, 2000)
          .forEach(
              ranks ->
                  Layout.fitting(ranks, free)
                      .ifPresent(
                          layout -> {
                            assertThat((long) ranks * layout.fileBytes())
                                .isLessThanOrEqualTo(Math.min(Layout.MOST_HOST_BYTES, free / 2));
                            assertThat(layout.countOffset(layout.blocks()))
                                .isLessThanOrEqualTo(layout.ringOffset(0));
                          }));
    }
    assertThat(Layout.fitting(256, 1L << 40)).isPresent();
    assertThat(Layout.fitting(32, 64 << 20)).as("a container's default /dev/shm").isPresent();
    assertThat(Layout.fitting(2, 1 << 20)).isEmpty();
  }
}
