package dev.tasklight.comm.internal.transport.tcp;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Accepts connections, and keeps each one waiting until it has proved to come from a rank of this
 * job.
 */
final class Listener {
  /** Beyond one for each rank. When more than that wait, the oldest is dropped. */
  private static final int SPARE_PLACES = 64;

  private final Channel channel;
  private final Set<IncomingCall> waiting = new LinkedHashSet<>();

  Listener(CallerDrivenLoop loop, InetAddress address) throws IOException {
    channel = Channels.listening(address);
    channel.config().setAutoRead(false);
    ChannelFuture bound = loop.register(channel).channel().bind(new InetSocketAddress(address, 0));
    if (!bound.isSuccess()) {
      throw new IOException("cannot listen on " + address.getHostAddress() + ": " + bound.cause());
    }
  }

  int port() {
    return ((InetSocketAddress) channel.localAddress()).getPort();
  }

  void start(Mesh mesh) {
    channel
        .pipeline()
        .addLast(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext context, Object accepted) {
                challenge(mesh, new Connection((Channel) accepted));
              }

              @Override
              public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                // Out of file descriptors, most likely. The call stays in the kernel's queue.
                dropOldest();
              }
            });
    channel.config().setAutoRead(true);
  }

  /** Drops the callers that have had their time. */
  void tick() {
    for (IncomingCall call : List.copyOf(waiting)) {
      if (++call.ticks > Mesh.TICKS_PER_TIMEOUT) {
        call.drop();
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The loop closes it at once.
  void close() {
    channel.close();
    List.copyOf(waiting).forEach(IncomingCall::drop);
  }

  private void challenge(Mesh mesh, Connection connection) {
    if (waiting.size() >= mesh.addresses.size() + SPARE_PLACES) {
      dropOldest();
    }
    IncomingCall call = new IncomingCall(mesh, connection);
    waiting.add(call);
    connection.open(mesh.loop, call);
    connection.write(call.handshake.challenge());
  }

  private void dropOldest() {
    if (!waiting.isEmpty()) {
      waiting.iterator().next().drop();
    }
  }

  private final class IncomingCall implements Connection.Reader {
    private final Mesh mesh;
    private final Connection connection;
    private final Handshake handshake;
    private int ticks;

    IncomingCall(Mesh mesh, Connection connection) {
      this.mesh = mesh;
      this.connection = connection;
      this.handshake = mesh.newHandshake();
    }

    @Override
    public void onInput() {
      ByteBuf input = connection.input().netty();
      if (input.readableBytes() < Handshake.RESPONSE_BYTES) {
        return;
      }
      int peer = handshake.identify(input);
      if (peer < 0 || peer >= mesh.addresses.size()) {
        drop();
        return;
      }
      Link link = mesh.link(peer);
      if (link.takesCall()) {
        waiting.remove(this);
        connection.write(handshake.welcome(peer));
        link.adopt(connection);
      } else if (!link.isDialling()) {
        drop();
      }
      // Otherwise our own call is on its way, and the peer hangs this one up on taking it.
    }

    @Override
    public void onClosed(String reason) {
      waiting.remove(this);
    }

    void drop() {
      waiting.remove(this);
      connection.close();
    }
  }
}
