package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.wire.Segment;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Frames that wait for the transport. One thread at a time adds them, while the holder of the
 * progress lock takes them.
 */
final class FrameQueue {
  private static final int COPIED_BYTES_PER_TURN = 8 * Transport.MAX_FRAME_BYTES;

  private record Frame(int tag, Segment segment) {}

  private final Queue<Frame> frames = new ConcurrentLinkedQueue<>();

  /** The count of queued bytes, which several queues may share. */
  private final AtomicLong queuedBytes;

  private volatile boolean closed;

  FrameQueue(AtomicLong queuedBytes) {
    this.queuedBytes = queuedBytes;
  }

  /** Adds a frame, and takes over the caller's hold on its segment. */
  void add(int tag, Segment segment) {
    frames.add(new Frame(tag, segment));
    queuedBytes.addAndGet(segment.length());
  }

  /** Declares that no frame will be added. */
  void close() {
    closed = true;
  }

  boolean isEmpty() {
    return frames.isEmpty();
  }

  boolean isFinished() {
    return closed && frames.isEmpty();
  }

  /** Hands the transport as much as it takes, up to a fair share. Returns the number of frames. */
  int transmit(Transport transport, int peer) {
    int sent = 0;
    int copiedBytes = 0;
    for (Frame frame = frames.peek(); frame != null; frame = frames.peek()) {
      Segment segment = frame.segment();
      if (copiedBytes >= COPIED_BYTES_PER_TURN || !trySend(transport, peer, frame.tag(), segment)) {
        break;
      }
      copiedBytes += segment.isOnHeap() ? segment.length() : 0;
      frames.remove();
      queuedBytes.addAndGet(-segment.length());
      segment.release();
      sent++;
    }
    return sent;
  }

  private static boolean trySend(Transport transport, int peer, int tag, Segment segment) {
    return segment.isOnHeap()
        ? transport.trySend(peer, tag, segment.bytes(), 0, segment.length())
        : transport.trySendBlock(peer, tag, segment.block(), segment.length());
  }
}
