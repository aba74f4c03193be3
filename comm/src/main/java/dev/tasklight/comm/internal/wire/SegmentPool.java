package dev.tasklight.comm.internal.wire;

import dev.tasklight.comm.internal.transport.Block;
import dev.tasklight.comm.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A rank's room for large messages, for any thread: the transport's blocks, and spare arrays. A new
 * array has to be zeroed, in memory that no cache holds, which takes longer than all the copies
 * that a message needs.
 */
public final class SegmentPool {
  static final int ARRAY_BYTES = Transport.MAX_FRAME_BYTES;
  private static final int MOST_SPARES = 64;

  /** A stack, since the array used last is the likeliest to be in a cache. */
  private final Deque<byte[]> spares = new ArrayDeque<>(MOST_SPARES);

  private final Transport transport;

  public SegmentPool(Transport transport) {
    this.transport = transport;
  }

  /** Returns a segment with a copy of the frame's remaining bytes. */
  public Segment copyOf(ByteBuffer frame) {
    int length = frame.remaining();
    byte[] bytes = 2 * length > ARRAY_BYTES ? take() : new byte[length];
    frame.get(bytes, 0, length);
    return new Segment(new HeapBlock(bytes, this), length);
  }

  @Nullable Block claim() {
    return transport.claim();
  }

  byte[] take() {
    synchronized (spares) {
      if (!spares.isEmpty()) {
        return spares.pop();
      }
    }
    return new byte[ARRAY_BYTES];
  }

  void give(byte[] bytes) {
    synchronized (spares) {
      if (bytes.length == ARRAY_BYTES && spares.size() < MOST_SPARES) {
        spares.push(bytes);
      }
    }
  }
}
