package dev.tasklight.comm.internal.transport.shm;

import dev.tasklight.comm.internal.transport.Transport;
import java.nio.ByteBuffer;

/**
 * The frames from one rank to another through shared memory. A small frame is a record of the ring.
 * A large one lies in a block, and its record holds only its length.
 *
 * <pre>
 * label   carrier:8  block:8  tag:8
 * </pre>
 */
final class Lane {
  private static final int IN_RING = 1 << 16;

  /** The receiver must have finished with the block when its poll returns. */
  private static final int COPIED = 2 << 16;

  /** The receiver may hold the block for as long as it likes. */
  private static final int LENT = 3 << 16;

  private static final int CARRIER = 0xFF << 16;
  private static final int BLOCK_SHIFT = 8;
  private static final int BYTE = 0xFF;

  private Lane() {}

  /** The sending end. */
  static final class Out {
    private final SharedFile file;
    private final Ring.Writer ring;
    private final ByteBuffer lengthField = ByteBuffer.allocate(Integer.BYTES);

    /** For each copy block, the lane that used it last. All of a rank's lanes share this array. */
    private final Out[] lastUsers;

    Out(SharedFile file, int ring, Out[] lastUsers) {
      this.file = file;
      this.ring = new Ring.Writer(file.ring(ring));
      this.lastUsers = lastUsers;
    }

    boolean trySend(int tag, byte[] bytes, int offset, int length) {
      return length > ring.longestPayload()
          ? trySendCopy(tag, bytes, offset, length)
          : trySendInRing(tag, bytes, offset, length);
    }

    /** Touches nothing that other lanes use. */
    boolean trySendInRing(int tag, byte[] bytes, int offset, int length) {
      if (length > ring.longestPayload() || !ring.hasRoomFor(length)) {
        return false;
      }
      ring.write(IN_RING | tag, bytes, offset, length);
      return true;
    }

    boolean tryLend(int tag, SharedBlock block, int length) {
      if (!ring.hasRoomFor(Integer.BYTES)) {
        return false;
      }
      block.retain(); // For the receiver, who releases it.
      writeReference(LENT | tag, block, length);
      return true;
    }

    /** Frees the copies that a lost peer will never read. */
    void abandon() {
      for (int block = 0; block < lastUsers.length; block++) {
        if (lastUsers[block] == this) {
          file.blocks[block].reclaim();
        }
      }
    }

    /** One peer gets at most half of the copy blocks, so that a stalled one holds up no other. */
    private boolean trySendCopy(int tag, byte[] bytes, int offset, int length) {
      SharedBlock free = null;
      int held = 0;
      for (int block = lastUsers.length - 1; block >= 0; block--) {
        if (file.blocks[block].isFree()) {
          free = file.blocks[block];
        } else if (lastUsers[block] == this) {
          held++;
        }
      }
      if (free == null
          || 2 * held >= lastUsers.length
          || !ring.hasRoomFor(Integer.BYTES)
          || !free.tryClaim()) {
        return false;
      }
      lastUsers[free.index] = this;
      free.bytes().put(0, bytes, offset, length);
      writeReference(COPIED | tag, free, length);
      return true;
    }

    private void writeReference(int label, SharedBlock block, int length) {
      ring.write(
          label | block.index << BLOCK_SHIFT,
          lengthField.putInt(0, length).array(),
          0,
          Integer.BYTES);
    }
  }

  /** The receiving end. */
  static final class In {
    private static final int FRAMES_PER_POLL = 32;

    /** The tasks that this many bytes of small messages become still fit the core's cache. */
    private static final int COPIED_BYTES_PER_POLL = 16 << 10;

    /** Enough to take all that the largest ring can hold, even at one frame a poll. */
    static final int POLLS_TO_EMPTY = Layout.MOST_RING_BYTES / Ring.LINE;

    private final int peer;
    private final SharedFile file;
    private final Ring.Reader ring;
    private boolean streaming;

    In(int peer, SharedFile file, int ring) {
      this.peer = peer;
      this.file = file;
      this.ring = new Ring.Reader(file.ring(ring));
    }

    /**
     * Hands over what has arrived. The first frame after an empty poll is handed over alone, since
     * looking for another would delay its task by a cache miss.
     */
    int poll(Transport.Receiver receiver) {
      int limit = streaming ? FRAMES_PER_POLL : 1;
      int frames = 0;
      for (int copied = 0; frames < limit && copied < COPIED_BYTES_PER_POLL; frames++) {
        int label = ring.next();
        if (label == 0) {
          streaming = false;
          return frames;
        }
        try {
          copied += deliver(label, receiver);
        } finally {
          ring.remove();
        }
      }
      streaming = true;
      return frames;
    }

    /** A hint, for any thread. */
    boolean mayHaveFrame() {
      return ring.mayHaveRecord();
    }

    /** Returns how many bytes the receiver had to deal with at once. */
    private int deliver(int label, Transport.Receiver receiver) {
      int tag = label & BYTE;
      if ((label & CARRIER) == IN_RING) {
        ByteBuffer frame = ring.payload();
        int length = frame.remaining();
        receiver.onFrame(peer, tag, frame);
        return length;
      }
      SharedBlock block = file.blocks[label >>> BLOCK_SHIFT & BYTE];
      int length = ring.payload().getInt();
      if ((label & CARRIER) == LENT) {
        receiver.onBlock(peer, tag, block, length);
      } else {
        receiver.onFrame(peer, tag, block.bytes().slice(0, length));
      }
      block.release();
      return (label & CARRIER) == LENT ? 0 : length;
    }
  }
}
