package dev.tasklight.comm.internal.transport.tcp;

import dev.tasklight.comm.internal.transport.Transport;
import io.netty.channel.ChannelFuture;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes on their way to one peer, in two buffers: Netty writes one while the other fills. So a
 * frame leaves at once if the socket has room, and frames gather into one write if it has not.
 */
final class SendBuffer {
  private static final int FIRST_CAPACITY = 4096;
  private static final int MOST_FRAME_BYTES = 2 * (Link.HEADER_BYTES + Transport.MAX_FRAME_BYTES);

  private DirectBytes filling = DirectBytes.allocate(FIRST_CAPACITY);
  private DirectBytes leaving = DirectBytes.allocate(FIRST_CAPACITY);
  private @Nullable ChannelFuture write;

  boolean hasRoomFor(int length) {
    return filling.netty().writerIndex() + Link.HEADER_BYTES + length <= MOST_FRAME_BYTES;
  }

  void add(int header, ByteBuffer bytes, int offset, int length) {
    int end = filling.netty().writerIndex() + Link.HEADER_BYTES + length;
    if (end > filling.netty().capacity()) {
      filling = filling.grownTo(Math.max(end, Math.min(2 * end, MOST_FRAME_BYTES)));
    }
    int start = filling.netty().writerIndex();
    filling.nio().putInt(start, header).put(start + Link.HEADER_BYTES, bytes, offset, length);
    filling.netty().writerIndex(end);
  }

  boolean isEmpty() {
    return !filling.netty().isReadable() && !isWriting();
  }

  void flush(Connection connection) {
    if (filling.netty().isReadable() && !isWriting()) {
      DirectBytes full = filling;
      filling = leaving;
      filling.netty().clear();
      leaving = full;
      write = connection.write(full.netty());
    }
  }

  private boolean isWriting() {
    return write != null && !write.isDone();
  }
}
