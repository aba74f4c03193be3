package dev.tasklight.comm.internal.wire;

import dev.tasklight.comm.internal.transport.Block;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** An array that goes back to its pool, if it has one, when the last holder lets go. */
final class HeapBlock implements Block {
  private final ByteBuffer bytes;
  private final @Nullable SegmentPool pool;
  private final AtomicInteger holders = new AtomicInteger(1);

  HeapBlock(byte[] array, @Nullable SegmentPool pool) {
    this.bytes = ByteBuffer.wrap(array);
    this.pool = pool;
  }

  @Override
  public ByteBuffer bytes() {
    return bytes;
  }

  @Override
  public void retain() {
    holders.incrementAndGet();
  }

  @Override
  public void release() {
    if (holders.decrementAndGet() == 0 && pool != null) {
      pool.give(bytes.array());
    }
  }
}
