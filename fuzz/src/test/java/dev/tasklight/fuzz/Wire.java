package dev.tasklight.fuzz;

import dev.tasklight.comm.internal.wire.Segment;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Between a fuzzer's bytes and the wire's readers and writers. */
final class Wire {
  private static final int SEGMENT_BYTES = 13;

  private Wire() {}

  static byte[] bytes(WireWriter written) {
    byte[] bytes = new byte[(int) written.size()];
    new WireReader(written.segments()).readBytes(bytes, 0, bytes.length);
    return bytes;
  }

  static byte[] prefixed(int prefix, byte[] bytes) {
    return ByteBuffer.allocate(1 + bytes.length).put((byte) prefix).put(bytes).array();
  }

  /** Reads all but the first byte, in segments so short that numbers straddle them. */
  static WireReader afterPrefix(byte[] input) {
    List<Segment> segments = new ArrayList<>();
    for (int from = 1; from < input.length; from += SEGMENT_BYTES) {
      byte[] part = Arrays.copyOfRange(input, from, Math.min(input.length, from + SEGMENT_BYTES));
      segments.add(new Segment(part, part.length));
    }
    return new WireReader(segments);
  }
}
