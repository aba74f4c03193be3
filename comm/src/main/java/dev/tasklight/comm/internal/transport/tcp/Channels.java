package dev.tasklight.comm.internal.transport.tcp;

import io.netty.channel.Channel;
import io.netty.channel.ChannelId;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;

/**
 * Netty's NIO channels without its default ids, which need a search of the host's interfaces and
 * log a warning where there is only loopback.
 */
final class Channels {
  private Channels() {}

  static Channel dialling(InetAddress peer) throws IOException {
    return new Stream(SocketChannel.open(familyOf(peer)));
  }

  static Channel listening(InetAddress own) throws IOException {
    return new Server(ServerSocketChannel.open(familyOf(own)));
  }

  private static ProtocolFamily familyOf(InetAddress address) {
    return address instanceof Inet4Address
        ? StandardProtocolFamily.INET
        : StandardProtocolFamily.INET6;
  }

  private static final class Stream extends NioSocketChannel {
    Stream(SocketChannel socket) {
      super(socket);
    }

    @Override
    protected ChannelId newId() {
      return new Id(System.identityHashCode(this));
    }
  }

  private static final class Server extends NioServerSocketChannel {
    Server(ServerSocketChannel socket) {
      super(socket);
    }

    @Override
    protected ChannelId newId() {
      return new Id(System.identityHashCode(this));
    }

    @Override
    protected int doReadMessages(List<Object> accepted) throws IOException {
      SocketChannel socket = javaChannel().accept();
      if (socket == null) {
        return 0;
      }
      accepted.add(new Stream(socket));
      return 1;
    }
  }

  private record Id(int number) implements ChannelId {
    @Override
    public String asShortText() {
      return Integer.toHexString(number);
    }

    @Override
    public String asLongText() {
      return asShortText();
    }

    @Override
    public int compareTo(ChannelId other) {
      return asLongText().compareTo(other.asLongText());
    }
  }
}
