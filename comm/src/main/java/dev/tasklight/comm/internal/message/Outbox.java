package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.wire.Segment;
import dev.tasklight.comm.internal.wire.SegmentPool;
import dev.tasklight.comm.internal.wire.WireWriter;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What waits to leave for one peer. Small messages fill batches; a large one is a row of pieces
 * that batches overtake. Callers hold this object's monitor, except to ask for room.
 */
final class Outbox {
  private static final int LARGE_MESSAGE_BYTES = WireWriter.LARGE_BYTES;
  private static final long BATCH_ROOM_BYTES = 1 << 20;
  private static final long PIECE_ROOM_BYTES = 8 << 20;
  private static final int COPIED_BYTES_PER_TURN = 8 * Transport.MAX_FRAME_BYTES;

  private record Frame(int tag, Segment segment) {}

  private final int peer;
  private final WireWriter batch;
  private final Queue<Frame> fullBatches = new ArrayDeque<>();
  private final Queue<Frame> pieces = new ArrayDeque<>();
  private final AtomicLong fullBatchBytes = new AtomicLong();
  private final AtomicLong pieceBytes = new AtomicLong();
  private long nextSequence;

  /** Whether the {@link Transmitter} knows that this outbox has something to send. */
  boolean listed;

  Outbox(int peer, SegmentPool pool) {
    this.peer = peer;
    batch = new WireWriter(pool);
  }

  boolean hasRoomFor(long bytes) {
    return bytes < LARGE_MESSAGE_BYTES
        ? fullBatchBytes.get() < BATCH_ROOM_BYTES
        : pieceBytes.get() < PIECE_ROOM_BYTES;
  }

  long queuedBytes() {
    return batch.size() + fullBatchBytes.get() + pieceBytes.get();
  }

  long takeSequence() {
    return nextSequence++;
  }

  void add(Message message, long sequence, boolean counted, boolean recorded) {
    long bytes = message.size();
    WireWriter body = message.body;
    if (bytes < LARGE_MESSAGE_BYTES) {
      if (batch.size() + Header.MAX_BYTES + bytes > Transport.MAX_FRAME_BYTES) {
        enqueue(Header.BATCH, batch, fullBatches, fullBatchBytes);
        batch.reset();
      }
      Header.write(batch, message, sequence, counted, recorded);
      batch.append(message.head());
      if (body != null) {
        batch.append(body);
      }
    } else {
      WireWriter announcement = new WireWriter();
      Header.write(announcement, message, sequence, counted, recorded);
      enqueue(Header.ANNOUNCE, announcement, pieces, pieceBytes);
      enqueue(Header.PIECE, message.head(), pieces, pieceBytes);
      if (body != null) {
        enqueue(Header.PIECE, body, pieces, pieceBytes);
      }
    }
  }

  /** Hands the transport as much as it takes, up to a fair share. Returns the number of frames. */
  int transmit(Transport transport) {
    int frames = transmit(transport, fullBatches, fullBatchBytes);
    if (fullBatches.isEmpty()
        && batch.size() > 0
        && transport.trySend(peer, Header.BATCH, batch.lastArray(), 0, (int) batch.size())) {
      batch.reset();
      frames++;
    }
    return frames + transmit(transport, pieces, pieceBytes);
  }

  private int transmit(Transport transport, Queue<Frame> queue, AtomicLong queuedBytes) {
    int frames = 0;
    int copiedBytes = 0;
    for (Frame frame = queue.peek(); frame != null; frame = queue.peek()) {
      Segment segment = frame.segment();
      if (copiedBytes >= COPIED_BYTES_PER_TURN || !trySend(transport, frame.tag(), segment)) {
        break;
      }
      copiedBytes += segment.isOnHeap() ? segment.length() : 0;
      queue.remove();
      queuedBytes.addAndGet(-segment.length());
      segment.release();
      frames++;
    }
    return frames;
  }

  private boolean trySend(Transport transport, int tag, Segment segment) {
    return segment.isOnHeap()
        ? transport.trySend(peer, tag, segment.bytes(), 0, segment.length())
        : transport.trySendBlock(peer, tag, segment.block(), segment.length());
  }

  private static void enqueue(int tag, WireWriter bytes, Queue<Frame> queue, AtomicLong total) {
    for (Segment segment : bytes.segments()) {
      queue.add(new Frame(tag, segment));
      total.addAndGet(segment.length());
    }
  }
}
