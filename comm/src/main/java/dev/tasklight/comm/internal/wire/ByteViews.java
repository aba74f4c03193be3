package dev.tasklight.comm.internal.wire;

import dev.tasklight.comm.internal.transport.Block;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Views of a byte array as numbers. */
final class ByteViews {
  static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;
  static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ORDER);
  static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ORDER);
  static final int MAX_VARINT_BYTES = 10;

  /** Moves a run of an array's elements to or from the bytes in a window. */
  @FunctionalInterface
  interface BulkCopy {
    void copy(ByteBuffer window, int firstElement, int elements);
  }

  private ByteViews() {}

  static ByteBuffer window(byte[] bytes, int offset, int length) {
    return ByteBuffer.wrap(bytes, offset, length).order(ORDER);
  }

  static ByteBuffer window(Block block, int offset, int length) {
    return block.bytes().slice(offset, length).order(ORDER);
  }
}
