package dev.tasklight.comm.internal.collective;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import java.util.Arrays;

/** Encodes and decodes the values of a collective call. */
public interface Format<V> {
  /** For a short array of numbers. */
  Format<long[]> LONGS =
      new Format<>() {
        @Override
        public WireWriter encode(long[] values) {
          WireWriter out = new WireWriter();
          out.writeVarint(values.length);
          Arrays.stream(values).forEach(out::writeSignedVarint);
          return out;
        }

        @Override
        public long[] decode(WireReader in) {
          long[] values = new long[in.readCount(1)];
          Arrays.setAll(values, i -> in.readSignedVarint());
          return values;
        }
      };

  WireWriter encode(V value);

  V decode(WireReader in);

  /** Returns a value that a collective may change or hand back. The runtime's own need no copy. */
  default V copy(V value) {
    return value;
  }
}
