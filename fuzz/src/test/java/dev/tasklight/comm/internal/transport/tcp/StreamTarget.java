package dev.tasklight.comm.internal.transport.tcp;

import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.fuzz.FuzzTarget;
import io.netty.buffer.ByteBuf;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * What a peer sends after the handshake, in reads of a size that the first byte chooses. The rest
 * is repeated, so that a short input holds the longest frame and moves through every buffer.
 */
public final class StreamTarget implements FuzzTarget {
  private static final int PEER = 1;
  private static final int STREAM_BYTES = Transport.MAX_FRAME_BYTES + 8192;
  private static final int HEARTBEAT = 0x80000000;
  private static final int GOODBYE = 0x81000000;

  private final CallerDrivenLoop loop = new CallerDrivenLoop();
  private final JobSecret secret = new JobSecret("fuzz", new SecureRandom());

  private record Frame(int tag, ByteBuffer bytes) {}

  private static final class Arrivals implements Transport.Receiver {
    final List<Frame> frames = new ArrayList<>();
    final List<String> losses = new ArrayList<>();

    @Override
    public void onFrame(int peer, int tag, ByteBuffer frame) {
      frames.add(new Frame(tag, ByteBuffer.allocate(frame.remaining()).put(frame).flip()));
    }

    @Override
    public void onPeerLost(int peer, String reason) {
      losses.add(reason);
    }
  }

  @Override
  public List<byte[]> seeds() {
    return List.of(
        seed(3, 1 << 24 | 4, 42, HEARTBEAT, 127 << 24 | 8, 1, 2, GOODBYE),
        seed(40, Arrays.copyOf(new int[] {2 << 24 | 400}, 101)),
        seed(255, 3 << 24 | Transport.MAX_FRAME_BYTES));
  }

  @Override
  public boolean accepts(byte[] input) {
    if (input.length < 2) {
      return false;
    }
    byte[] stream = new byte[STREAM_BYTES];
    for (int at = 0; at < stream.length; at += input.length - 1) {
      System.arraycopy(input, 1, stream, at, Math.min(input.length - 1, stream.length - at));
    }
    int root = 1 + Byte.toUnsignedInt(input[0]);
    Arrivals arrivals = receive(stream, root * root);
    List<Frame> expected = new ArrayList<>();
    boolean sound = split(ByteBuffer.wrap(stream), expected);
    FuzzTarget.check(arrivals.frames.equals(expected), "frames do not depend on the reads");
    FuzzTarget.check(arrivals.losses.size() == (sound ? 0 : 1), "a bad header is one loss");
    return sound || FuzzTarget.refusal(new IOException(arrivals.losses.get(0)));
  }

  private Arrivals receive(byte[] stream, int readBytes) {
    InetSocketAddress unused = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    Mesh mesh = new Mesh(loop, 0, Collections.nCopies(2, unused), secret, Duration.ofMinutes(1));
    Arrivals arrivals = new Arrivals();
    mesh.poll(arrivals); // Names the receiver.
    Connection connection = new Connection(new EmbeddedChannel());
    Link link = mesh.link(PEER);
    link.adopt(connection);
    for (int at = 0; at < stream.length && !link.hasEnded(); ) {
      ByteBuf room = connection.input().netty();
      int length = Math.min(Math.min(readBytes, room.writableBytes()), stream.length - at);
      FuzzTarget.check(length > 0, "there is always room to read on");
      room.writeBytes(stream, at, length);
      at += length;
      link.onInput();
    }
    mesh.poll(arrivals);
    return arrivals;
  }

  /** Reads the whole stream at once, and returns false at a malformed header. */
  private static boolean split(ByteBuffer stream, List<Frame> frames) {
    while (stream.remaining() >= Integer.BYTES) {
      int header = stream.getInt();
      int length = header & 0xFFFFFF;
      if (header == HEARTBEAT) {
        continue;
      } else if (header <= 0 || length > Transport.MAX_FRAME_BYTES) {
        return header == GOODBYE;
      } else if (length > stream.remaining()) {
        break;
      }
      frames.add(new Frame(header >>> 24, stream.slice(stream.position(), length)));
      stream.position(stream.position() + length);
    }
    return true;
  }

  private static byte[] seed(int readChoice, int... words) {
    ByteBuffer seed = ByteBuffer.allocate(1 + Integer.BYTES * words.length).put((byte) readChoice);
    seed.asIntBuffer().put(words);
    return seed.array();
  }
}
