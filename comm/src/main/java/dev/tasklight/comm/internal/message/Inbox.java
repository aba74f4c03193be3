package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.transport.Block;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.wire.Inflow;
import dev.tasklight.comm.internal.wire.Segment;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.MessageKind;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The one way into a rank: turns frames into messages, and records and counts each of them. */
final class Inbox implements Transport.Receiver {
  // An idle worker starts to decode a large message before all of it is here, and then cannot take
  // other jobs. So it does that only if the rest is short and is coming about as fast as a copy.
  private static final long MOST_AWAITED_BYTES = 4 << 20;
  private static final long LEAST_BYTES_PER_NS = 1;

  /** A large message of which pieces are still to come. */
  private static final class Assembly {
    final Header header;
    final Inflow pieces;
    final long announcedNs = System.nanoTime();
    boolean dispatched;

    Assembly(Header header) {
      this.header = header;
      pieces = new Inflow(header.length);
    }
  }

  private final Messenger messenger;
  private final Dispatcher dispatcher;
  private final Traffic traffic;
  private final Map<Integer, Assembly> assemblies = new HashMap<>();
  private final Header header = new Header();
  private final WireReader frameReader = new WireReader();
  private final WireReader payloadReader = new WireReader();
  private byte[] frameBytes = new byte[1024];
  private @Nullable Caller polling;
  private final AtomicLong workMessages = new AtomicLong();

  Inbox(Messenger messenger, Dispatcher dispatcher, Traffic traffic) {
    this.messenger = messenger;
    this.dispatcher = dispatcher;
    this.traffic = traffic;
  }

  /** How many messages of work have arrived. Any thread may ask. */
  long workMessages() {
    return workMessages.get();
  }

  int poll(Caller caller, Transport transport) {
    if (polling != caller) {
      polling = caller;
    }
    return transport.poll(this);
  }

  @Override
  public void onFrame(int peer, int tag, ByteBuffer frame) {
    receive(peer, tag, frame, null);
  }

  @Override
  public void onBlock(int peer, int tag, Block block, int length) {
    receive(peer, tag, block.bytes().slice(0, length), block);
  }

  /** Takes a frame, with the block that it lies in if that may be kept. */
  private void receive(int peer, int tag, ByteBuffer frame, @Nullable Block block) {
    Caller caller = Objects.requireNonNull(polling);
    caller.recorder.begin(Activity.RECEIVE);
    try {
      switch (tag) {
        case Header.BATCH -> unpackBatch(caller, peer, frame);
        case Header.ANNOUNCE -> beginAssembly(peer, frame);
        case Header.PIECE -> addPiece(caller, peer, frame, block);
        default -> throw new IllegalStateException("a frame has the unknown tag " + tag);
      }
    } catch (RuntimeException | Error e) {
      // In this order, or a worker that waits for a piece could report its lack as the cause.
      messenger.listener().onError(caller, "receiving a message", e);
      abandon(assemblies.remove(peer));
    } finally {
      caller.recorder.end(Activity.RECEIVE);
    }
  }

  @Override
  public void onPeerLost(int peer, String reason) {
    messenger.listener().onPeerLost(Objects.requireNonNull(polling), peer, reason);
    abandon(assemblies.remove(peer));
  }

  /** Ends the waits for pieces, once the transport has closed. */
  void abandonAll() {
    assemblies.values().forEach(Inbox::abandon);
    assemblies.clear();
  }

  private static void abandon(@Nullable Assembly assembly) {
    if (assembly != null) {
      assembly.pieces.abandon();
    }
  }

  private void receiveMsg(Caller caller, int peer, Header message, WireReader payload) {
    MessageKind kind = message.kind;
    long source = Source.NONE;
    if (message.counted) {
      source =
          caller.recorder.messageReceived(
              kind, peer, message.sequence, message.length, message.recorded);
    }
    if (kind.isWork()) {
      workMessages.setRelease(workMessages.getPlain() + 1);
    }
    dispatcher.dispatch(caller, message, peer, source, payload);
    if (message.counted) {
      traffic.countReceived(peer, kind, message.length);
    }
  }

  private void unpackBatch(Caller caller, int peer, ByteBuffer frame) {
    load(frame);
    for (boolean follows = false; frameReader.remaining() > 0; follows = true) {
      header.read(frameReader, follows);
      frameReader.lend(header.length, payloadReader);
      receiveMsg(caller, peer, header, payloadReader);
    }
  }

  private void beginAssembly(int peer, ByteBuffer frame) {
    load(frame);
    Header announced = new Header();
    announced.read(frameReader, false);
    abandon(assemblies.put(peer, new Assembly(announced)));
  }

  private void addPiece(Caller caller, int peer, ByteBuffer frame, @Nullable Block block) {
    Assembly assembly = assemblies.get(peer);
    if (assembly == null) {
      return; // The rest of a message whose loss has already failed the job.
    }
    Inflow pieces = assembly.pieces;
    if (frame.remaining() > pieces.missingBytes()) {
      throw new IllegalStateException("a message is longer than its header says");
    }
    // Control messages are copied, since their handlers may keep them and never release them.
    if (block == null || !assembly.header.kind.isWork()) {
      pieces.append(messenger.pool().copyOf(frame));
    } else {
      block.retain();
      pieces.append(new Segment(block, frame.remaining()));
    }
    if (!assembly.dispatched && (pieces.missingBytes() == 0 || mayStartEarly(caller, assembly))) {
      assembly.dispatched = true;
      receiveMsg(caller, peer, assembly.header, new WireReader(pieces));
    }
    if (pieces.missingBytes() == 0) {
      assemblies.remove(peer);
      pieces.release();
    }
  }

  /**
   * Whether to dispatch a message before its last piece has come. That is never done while tracing,
   * since a trace has to tell the time in transit from the time of decoding.
   */
  private boolean mayStartEarly(Caller caller, Assembly assembly) {
    Header message = assembly.header;
    long missing = assembly.pieces.missingBytes();
    long arrived = message.length - missing;
    return message.kind.isWork()
        && !message.recorded
        && !caller.recorder.isRecording()
        && caller.isIdleWorker()
        && messenger.idlePolicy().crowding() == 1
        && arrived >= WireWriter.LARGE_BYTES
        && missing <= MOST_AWAITED_BYTES
        && arrived >= LEAST_BYTES_PER_NS * (System.nanoTime() - assembly.announcedNs);
  }

  private void load(ByteBuffer frame) {
    int length = frame.remaining();
    if (length > frameBytes.length) {
      frameBytes = new byte[Math.max(length, 2 * frameBytes.length)];
    }
    frame.get(frameBytes, 0, length);
    frameReader.borrow(frameBytes, 0, length);
  }
}
