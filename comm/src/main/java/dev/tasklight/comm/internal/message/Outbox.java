package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.wire.Segment;
import dev.tasklight.comm.internal.wire.SegmentPool;
import dev.tasklight.comm.internal.wire.WireWriter;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What waits to leave for one peer. Small messages fill batches; a large one is a row of pieces
 * that batches overtake.
 *
 * <p>Senders hold this object's lock while they add a message. The transmitter takes it only to
 * swap the open batch for an empty one, so no sender waits for a call into the network.
 */
final class Outbox extends SpinLock {
  private static final long BATCH_ROOM_BYTES = 1 << 20;
  private static final long PIECE_ROOM_BYTES = 8 << 20;

  private final int peer;
  private final AtomicLong fullBatchBytes = new AtomicLong();
  private final AtomicLong pieceBytes = new AtomicLong();

  // Batches leave in the order of these three fields. Only the transmitter changes the first.
  private WireWriter leaving;
  private final FrameQueue fullBatches = new FrameQueue(fullBatchBytes);
  private WireWriter open;

  /** The frames of each large message, to which its sender may still be adding. */
  private final Queue<FrameQueue> largeMessages = new ConcurrentLinkedQueue<>();

  /** The header of the open batch's last message. */
  private final Header last = new Header();

  private long nextSequence;

  /** Whether the {@link Transmitter} knows that this outbox has something to send. */
  boolean listed;

  Outbox(int peer, SegmentPool pool) {
    this.peer = peer;
    leaving = new WireWriter(pool);
    open = new WireWriter(pool);
  }

  static boolean isLarge(long bytes) {
    return bytes >= WireWriter.LARGE_BYTES;
  }

  /** Needs no lock. */
  boolean hasRoomFor(long bytes) {
    return isLarge(bytes)
        ? pieceBytes.get() < PIECE_ROOM_BYTES
        : fullBatchBytes.get() < BATCH_ROOM_BYTES;
  }

  long queuedBytes() {
    return leaving.size() + fullBatchBytes.get() + open.size() + pieceBytes.get();
  }

  long takeSequence() {
    return nextSequence++;
  }

  void addSmall(Message message, long bytes, long sequence, int flags) {
    if (open.size() + Header.MAX_BYTES + bytes > Transport.MAX_FRAME_BYTES) {
      closeBatch();
    }
    last.write(open, message, bytes, sequence, flags);
    message.copyTo(open);
  }

  /** Queues a large message's header. The caller adds the pieces, and must close their queue. */
  FrameQueue announce(Message message, long bytes, long sequence, int flags) {
    WireWriter announcement = new WireWriter();
    new Header().write(announcement, message, bytes, sequence, flags);
    FrameQueue frames = new FrameQueue(pieceBytes);
    frames.add(Header.ANNOUNCE, announcement.segments().get(0));
    largeMessages.add(frames);
    return frames;
  }

  /** Sends the open batch through shared memory, if it can. The outbox must not be listed. */
  boolean trySendAtOnce(Transport transport) {
    boolean sent = transport.trySendAtOnce(peer, Header.BATCH, open.lastArray(), (int) open.size());
    if (sent) {
      open.reset();
    }
    return sent;
  }

  /**
   * Hands the transport as much as it takes, up to a fair share, and returns the number of frames.
   * The caller holds the progress lock, and not this one.
   */
  int transmit(Transport transport) {
    int frames = sendLeaving(transport);
    if (leaving.size() == 0) {
      frames += fullBatches.transmit(transport, peer);
      takeOpenBatch();
      frames += sendLeaving(transport);
    }
    for (FrameQueue pieces; (pieces = largeMessages.peek()) != null; largeMessages.remove()) {
      frames += pieces.transmit(transport, peer);
      if (!pieces.isFinished()) {
        break;
      }
    }
    return frames;
  }

  /** Takes the lock, and returns whether there is still something to send. */
  boolean staysListed(Transmitter transmitter) {
    lock();
    try {
      listed = queuedBytes() > 0 || !largeMessages.isEmpty();
      if (open.size() > 0 && leaving.size() == 0 && fullBatches.isEmpty()) {
        transmitter.noteRefilled(); // Its sender did not list the outbox again, so we must look.
      }
      return listed;
    } finally {
      unlock();
    }
  }

  private void closeBatch() {
    for (Segment segment : open.segments()) {
      fullBatches.add(Header.BATCH, segment);
    }
    open.reset();
  }

  private void takeOpenBatch() {
    lock();
    if (open.size() > 0 && fullBatches.isEmpty()) {
      WireWriter empty = leaving;
      leaving = open;
      open = empty;
    }
    unlock();
  }

  private int sendLeaving(Transport transport) {
    int length = (int) leaving.size();
    if (length == 0 || !transport.trySend(peer, Header.BATCH, leaving.lastArray(), 0, length)) {
      return 0;
    }
    leaving.reset();
    return 1;
  }
}
