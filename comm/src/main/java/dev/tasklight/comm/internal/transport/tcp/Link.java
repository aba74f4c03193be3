package dev.tasklight.comm.internal.transport.tcp;

import dev.tasklight.comm.internal.transport.Transport;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * All that passes between this rank and one peer. The first frame dials; if both ends dial at once,
 * the lower rank's connection is the one kept.
 *
 * <pre>
 * frame   tag:8 bits  length:24 bits  bytes       tags from 128 up are the link's own, and empty
 * </pre>
 */
final class Link implements Connection.Reader {
  static final int HEADER_BYTES = Integer.BYTES;
  private static final int TAG_SHIFT = 24;
  private static final int LENGTH_MASK = (1 << TAG_SHIFT) - 1;
  private static final int HEARTBEAT = 128 << TAG_SHIFT;
  private static final int GOODBYE = 129 << TAG_SHIFT;
  private static final int LEAST_INPUT_BYTES = 16 * 1024;
  private static final int MOST_REFUSALS = 8;
  private static final long FIRST_REDIAL_NS = 2_000_000;
  private static final long LONGEST_REDIAL_NS = 128_000_000;
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  private final Mesh mesh;
  final int peer;
  private final SendBuffer sendBuffer = new SendBuffer();
  private @Nullable Connection dial;
  private @Nullable Connection connection;
  private int refusals;
  private long redialPauseNs = FIRST_REDIAL_NS;
  private long redialAtNs = System.nanoTime();
  private int silentTicks;
  private boolean sentSinceTick;
  private boolean saidGoodbye;
  private boolean ended;

  Link(Mesh mesh, int peer) {
    this.mesh = mesh;
    this.peer = peer;
  }

  boolean hasEnded() {
    return ended;
  }

  boolean hasPendingSends() {
    return !ended && !sendBuffer.isEmpty();
  }

  boolean trySend(int tag, ByteBuffer bytes, int offset, int length) {
    if (ended) {
      return true;
    }
    if (!sendBuffer.hasRoomFor(length)) {
      return false;
    }
    send(tag << TAG_SHIFT | length, bytes, offset, length);
    return true;
  }

  /** Tells the peer that we are closing. It answers by closing the connection. */
  void sayGoodbye() {
    if (!ended && !saidGoodbye) {
      saidGoodbye = true;
      send(GOODBYE, NOTHING, 0, 0);
    }
  }

  /** Sends no more. The peer answers by closing the connection, once it has read the rest. */
  void hangUp() {
    if (connection == null) {
      end();
    } else {
      connection.shutOutput();
    }
  }

  void flush() {
    if (connection != null) {
      sendBuffer.flush(connection);
    } else if (dial == null && hasPendingSends() && System.nanoTime() - redialAtNs >= 0) {
      dial();
    }
  }

  /** Counts the peer's silence in ticks, so that a long pause of our own does not time it out. */
  void tick() {
    if (ended) {
      return;
    }
    if (++silentTicks > Mesh.TICKS_PER_TIMEOUT) {
      onClosed("it has been silent for " + mesh.timeout.toSeconds() + " s (TASKLIGHT_TCP_TIMEOUT)");
    } else if (!sentSinceTick && !saidGoodbye && sendBuffer.isEmpty()) {
      // This also dials a peer that is watched and has not called.
      send(HEARTBEAT, NOTHING, 0, 0);
    }
    sentSinceTick = false;
  }

  boolean isDialling() {
    return dial != null;
  }

  boolean takesCall() {
    return !ended && connection == null && (dial == null || peer < mesh.rank);
  }

  void adopt(Connection proven) {
    if (dial != null && dial != proven) {
      dial.close();
    }
    dial = null;
    connection = proven;
    proven.handTo(this);
    flush();
    onInput();
  }

  /**
   * Tries again after a pause. Only the timeout ends these attempts, since a listener that is
   * crowded by strangers may drop any call.
   */
  void redial() {
    dial = null;
    redialAtNs = System.nanoTime() + redialPauseNs;
    redialPauseNs = Math.min(2 * redialPauseNs, LONGEST_REDIAL_NS);
  }

  /** Nothing listens at the peer's address, or something else does. */
  void onRefused(String reason) {
    redial();
    if (++refusals == MOST_REFUSALS) {
      onClosed(reason);
    }
  }

  @Override
  public void onInput() {
    silentTicks = 0;
    while (connection != null) {
      Connection from = connection;
      ByteBuf input = from.input().netty();
      int header =
          input.readableBytes() < HEADER_BYTES ? HEARTBEAT : input.getInt(input.readerIndex());
      int length = header & LENGTH_MASK;
      if (!isValid(header)) {
        onClosed("it sent a malformed frame, with the header 0x" + Integer.toHexString(header));
      } else if (input.readableBytes() < HEADER_BYTES + length) {
        from.compactInput(inputCapacityFor(length));
        return;
      } else {
        consume(from.input(), header, length);
      }
    }
  }

  @Override
  public void onClosed(String reason) {
    if (!ended) {
      end();
      mesh.onLost(peer, reason);
    }
  }

  private static boolean isValid(int header) {
    return header == HEARTBEAT
        || header == GOODBYE
        || (header > 0 && (header & LENGTH_MASK) <= Transport.MAX_FRAME_BYTES);
  }

  private static int inputCapacityFor(int length) {
    return HEADER_BYTES + length <= LEAST_INPUT_BYTES
        ? LEAST_INPUT_BYTES
        : HEADER_BYTES + Transport.MAX_FRAME_BYTES;
  }

  private void consume(DirectBytes input, int header, int length) {
    int start = input.netty().readerIndex() + HEADER_BYTES;
    input.netty().readerIndex(start + length);
    if (header == GOODBYE) {
      end();
    } else if (header != HEARTBEAT) {
      ByteBuffer frame =
          input.nio().order(ByteOrder.BIG_ENDIAN).limit(start + length).position(start);
      mesh.deliver(peer, header >>> TAG_SHIFT, frame);
    }
  }

  private void send(int header, ByteBuffer bytes, int offset, int length) {
    sendBuffer.add(header, bytes, offset, length);
    sentSinceTick = true;
    flush();
    if (hasPendingSends()) {
      mesh.backlogged.set(peer);
    }
  }

  private void dial() {
    try {
      InetSocketAddress address = mesh.addresses.get(peer);
      Connection attempt = new Connection(Channels.dialling(address.getAddress()));
      dial = attempt;
      attempt.open(mesh.loop, new OutgoingCall(this, attempt, mesh.newHandshake()));
      attempt.connect(address);
    } catch (IOException e) {
      onClosed("no socket could be opened to it (" + e.getMessage() + ")");
    } catch (UncheckedIOException e) {
      onClosed("its address could not be looked up (" + e.getMessage() + ")");
    }
  }

  private void end() {
    ended = true;
    if (dial != null) {
      dial.close();
    }
    if (connection != null) {
      connection.close();
    }
    dial = null;
    connection = null;
  }
}
