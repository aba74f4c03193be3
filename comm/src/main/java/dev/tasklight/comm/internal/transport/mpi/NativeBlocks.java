package dev.tasklight.comm.internal.transport.mpi;

import dev.tasklight.comm.internal.transport.Block;
import dev.tasklight.comm.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A bounded number of blocks that libmpi can point into, made as needed. For any thread. */
final class NativeBlocks {
  static final int MOST = 64;

  /** One block, and its place among all. */
  record Native(int index, NativeBuffer buffer, AtomicInteger holders) implements Block {
    @Override
    public ByteBuffer bytes() {
      return buffer.bytes();
    }

    @Override
    public void retain() {
      holders.incrementAndGet();
    }

    @Override
    public void release() {
      holders.decrementAndGet();
    }
  }

  private final List<Native> blocks = new CopyOnWriteArrayList<>();

  /** Returns the first free block, which is the likeliest to be in a cache, or null if none is. */
  @Nullable Native claim() {
    for (int i = 0; i < blocks.size(); i++) {
      Native block = blocks.get(i);
      if (block.holders().get() == 0 && block.holders().compareAndSet(0, 1)) {
        return block;
      }
    }
    return grow();
  }

  long held() {
    return blocks.stream().filter(block -> block.holders().get() > 0).count();
  }

  private synchronized @Nullable Native grow() {
    if (blocks.size() == MOST) {
      return null;
    }
    Native block =
        new Native(
            blocks.size(), NativeBuffer.allocate(Transport.MAX_FRAME_BYTES), new AtomicInteger(1));
    blocks.add(block);
    return block;
  }
}
