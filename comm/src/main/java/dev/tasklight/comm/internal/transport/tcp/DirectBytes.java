package dev.tasklight.comm.internal.transport.tcp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;

/** One piece of native memory as the JDK and as Netty see it. The collector frees it. */
record DirectBytes(ByteBuffer nio, ByteBuf netty) {
  static DirectBytes allocate(int capacity) {
    ByteBuffer nio = ByteBuffer.allocateDirect(capacity);
    return new DirectBytes(
        nio, Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(nio.duplicate())).clear());
  }

  /** A larger buffer that starts with this one's unread bytes. */
  DirectBytes grownTo(int capacity) {
    DirectBytes larger = allocate(capacity);
    larger.netty.writeBytes(netty);
    return larger;
  }
}
