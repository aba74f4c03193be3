package dev.tasklight.comm.internal.transport.shm;

import dev.tasklight.comm.internal.transport.Block;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A block of a {@link SharedFile}. Its holders are counted in the file, across processes. */
final class SharedBlock implements Block {
  private static final VarHandle COUNT =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

  final int index;
  private final ByteBuffer file;
  private final int countOffset;
  private final ByteBuffer bytes;

  SharedBlock(ByteBuffer file, Layout layout, int index) {
    this.file = file;
    this.index = index;
    countOffset = layout.countOffset(index);
    bytes = file.slice(layout.blockOffset(index), Layout.BLOCK_BYTES);
  }

  boolean isFree() {
    return (int) COUNT.getAcquire(file, countOffset) == 0;
  }

  /** Makes the caller the first holder, if there is none. */
  boolean tryClaim() {
    return isFree() && COUNT.compareAndSet(file, countOffset, 0, 1);
  }

  /** Takes the block back from a process that will never release it. */
  void reclaim() {
    COUNT.setVolatile(file, countOffset, 0);
  }

  @Override
  public ByteBuffer bytes() {
    return bytes;
  }

  @Override
  public void retain() {
    COUNT.getAndAdd(file, countOffset, 1);
  }

  @Override
  public void release() {
    COUNT.getAndAdd(file, countOffset, -1);
  }
}
