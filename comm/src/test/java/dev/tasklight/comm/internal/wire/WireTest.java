package dev.tasklight.comm.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest {
  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 4096, Transport.MAX_FRAME_BYTES})
  void whatIsWrittenIsReadBackHoweverItIsCut(int segmentBytes) {
    WireWriter out = new WireWriter();
    List<Consumer<WireReader>> checks = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      long number = random.nextLong() >> random.nextInt(64);
      double[] array = random.doubles(i % 50 == 0 ? 40_000 : random.nextInt(9)).toArray();
      out.writeSignedVarint(number);
      out.writeDoubles(array, 0, array.length);
      out.writeInt((int) number);
      out.writeString("n" + number);
      out.writeLong(number);
      checks.add(
          in -> {
            assertThat(in.readSignedVarint()).isEqualTo(number);
            double[] read = new double[array.length];
            in.readDoubles(read, 0, read.length);
            assertThat(read).isEqualTo(array);
            assertThat(in.readInt()).isEqualTo((int) number);
            assertThat(in.readString()).isEqualTo("n" + number);
            assertThat(in.readLong()).isEqualTo(number);
          });
    }
    assertThat(out.segments()).allMatch(segment -> segment.length() <= Transport.MAX_FRAME_BYTES);
    WireReader in = new WireReader(recut(out, segmentBytes));
    checks.forEach(check -> check.accept(in));
    assertThatThrownBy(in::readByte).hasMessageContaining("more than was written");
  }

  @Test
  void segmentsOutliveTheReuseOfTheirWriter() {
    WireWriter out = new WireWriter();
    out.writeLong(1);
    List<Segment> first = out.segments();
    out.reset();
    out.writeLong(2);
    assertThat(new WireReader(first).readLong()).isEqualTo(1);
  }

  @Test
  void aCountThatCannotFollowIsRefusedBeforeAnythingIsAllocated() {
    WireWriter out = new WireWriter();
    out.writeVarint(Integer.MAX_VALUE);
    assertThatThrownBy(new WireReader(out.segments())::readString)
        .isInstanceOf(IllegalStateException.class);
  }

  private static List<Segment> recut(WireWriter written, int segmentBytes) {
    List<Segment> segments = new ArrayList<>();
    for (WireReader in = new WireReader(written.segments()); in.remaining() > 0; ) {
      byte[] bytes = new byte[(int) Math.min(segmentBytes, in.remaining())];
      in.readBytes(bytes, 0, bytes.length);
      segments.add(new Segment(bytes, bytes.length));
    }
    return segments;
  }
}
