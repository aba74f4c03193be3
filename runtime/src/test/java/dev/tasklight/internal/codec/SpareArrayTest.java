package dev.tasklight.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.tasklight.comm.internal.wire.WireReader;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SpareArrayTest {
  private static final int LENGTH = 32 << 10;
  private static final long BYTES = (long) LENGTH * Long.BYTES;

  private final SpareArray spare = new SpareArray();

  @Test
  void noDecodedValueIsOverwrittenByALaterOne() {
    Random random = new Random(1);
    List<Object> sent = new ArrayList<>();
    List<Object> received = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      LongStream numbers = random.longs(LENGTH + random.nextInt(4) / 3);
      boolean longs = random.nextInt(4) > 0;
      ArrayCodec codec = longs ? ArrayCodec.OF_LONG : ArrayCodec.OF_DOUBLE;
      sent.add(longs ? numbers.toArray() : numbers.asDoubleStream().toArray());
      ValueEncoder out = new ValueEncoder();
      codec.encode(sent.get(i), out);
      received.add(ValueDecoder.decode(codec, new WireReader(out.segments()), spare));
      if (random.nextBoolean()) {
        spare.refill();
      }
    }
    assertThat(received.toArray()).containsExactly(sent.toArray());
  }

  @Test
  void aSpareIsMadeOnlyOnceAShapeHasRepeated() {
    spare.take(long.class, LENGTH, BYTES);
    assertThat(allocatedBy(spare::refill)).isLessThan(BYTES);
    spare.take(long.class, LENGTH, BYTES);
    assertThat(allocatedBy(spare::refill)).isGreaterThanOrEqualTo(BYTES);
    assertThat(allocatedBy(spare::refill)).isLessThan(BYTES);
    assertThat(Array.getLength(spare.take(long.class, LENGTH, BYTES))).isEqualTo(LENGTH);
  }

  private static long allocatedBy(Runnable action) {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    action.run();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
