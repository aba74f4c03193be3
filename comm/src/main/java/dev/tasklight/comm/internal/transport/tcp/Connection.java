package dev.tasklight.comm.internal.transport.tcp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.socket.DuplexChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** One socket, which reads straight into a buffer of its own for whoever is its reader. */
@SuppressWarnings("FutureReturnValueIgnored") // Every failure ends in channelInactive.
final class Connection extends ChannelInboundHandlerAdapter {
  /** Enough for a handshake, and small, since anyone may connect. */
  private static final int FIRST_CAPACITY = 256;

  /** Whoever consumes the input: the handshake at first, and then the link. */
  interface Reader {
    /** Consumes what it can of {@link Connection#input}. */
    void onInput();

    void onClosed(String reason);
  }

  private final Channel channel;
  private DirectBytes input = DirectBytes.allocate(FIRST_CAPACITY);
  private @Nullable Reader reader;

  /** Whether {@link #connect} found something listening. */
  boolean answered;

  Connection(Channel channel) {
    this.channel = channel;
  }

  void open(CallerDrivenLoop loop, Reader firstReader) {
    reader = firstReader;
    channel.config().setOption(ChannelOption.TCP_NODELAY, true);
    channel.config().setRecvByteBufAllocator(new IntoInput());
    // After a failed write, what the peer sent before it died must still be read.
    channel.config().setAutoClose(false);
    // Netty's timeout needs a timer; the link has its own.
    channel.config().setConnectTimeoutMillis(0);
    channel.pipeline().addLast(this);
    loop.register(channel);
  }

  void connect(InetSocketAddress address) {
    channel
        .connect(address)
        .addListener(
            attempt -> {
              answered = attempt.isSuccess();
              if (!answered) {
                fail("it cannot be reached (" + attempt.cause().getMessage() + ")");
              }
            });
  }

  void handTo(Reader next) {
    reader = next;
  }

  DirectBytes input() {
    return input;
  }

  /** Moves the unread bytes to the front of a buffer of at least that capacity. */
  void compactInput(int capacity) {
    if (input.netty().capacity() < capacity) {
      input = input.grownTo(capacity);
    } else if (input.netty().readerIndex() > 0) {
      int unread = input.netty().readableBytes();
      input.nio().clear().put(0, input.nio(), input.netty().readerIndex(), unread);
      input.netty().setIndex(0, unread);
    }
  }

  ChannelFuture write(ByteBuf bytes) {
    return channel.writeAndFlush(bytes);
  }

  void write(byte[] bytes) {
    write(DirectBytes.allocate(bytes.length).netty().writeBytes(bytes));
  }

  /** Ends the output after what the kernel has taken, and goes on reading. */
  void shutOutput() {
    ((DuplexChannel) channel).shutdownOutput();
  }

  /** Closes without telling the reader. */
  void close() {
    reader = null;
    channel.close();
  }

  void fail(String reason) {
    Reader last = reader;
    close();
    if (last != null) {
      last.onClosed(reason);
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object sameAsInput) {
    if (reader != null) {
      reader.onInput();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    fail("its connection closed");
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException) {
      fail("its connection failed (" + cause + ")");
    } else {
      // This rank's own error. The connection stays, to carry the news of it.
      ((CallerDrivenLoop) channel.eventLoop()).escape(cause);
    }
  }

  private final class IntoInput extends DefaultMaxMessagesRecvByteBufAllocator {
    @Override
    @SuppressWarnings("deprecation") // The interface's return type.
    public Handle newHandle() {
      return new MaxMessageHandle() {
        @Override
        public ByteBuf allocate(ByteBufAllocator unused) {
          return input.netty();
        }

        @Override
        public int guess() {
          return input.netty().writableBytes();
        }
      };
    }
  }
}
