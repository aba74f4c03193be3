package dev.tasklight.comm.internal.transport;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Carries frames between the ranks of one job: reliably, and in order between any two ranks.
 *
 * <p>One thread at a time may call a transport, though not always the same one; the caller's lock
 * orders the calls, except where a method says otherwise. Only {@link #close} and {@link #abort}
 * may block, and a transport has no thread of its own.
 */
public interface Transport {
  /** The largest frame. */
  int MAX_FRAME_BYTES = 128 * 1024;

  /** The largest tag. The next one is kept for the handshake of shared memory. */
  int MAX_TAG = 126;

  /** Takes what {@link #poll} finds. It neither throws nor calls the transport. */
  interface Receiver {
    /** Takes the bytes from position to limit, which are valid only during the call. */
    void onFrame(int peer, int tag, ByteBuffer frame);

    /** Takes a frame that fills the start of a block, which it may retain in place of copying. */
    default void onBlock(int peer, int tag, Block block, int length) {
      onFrame(peer, tag, block.bytes().slice(0, length));
    }

    /** Learns, once and after its last frame, that a peer went away without {@link #close}. */
    void onPeerLost(int peer, String reason);
  }

  /** The name that {@code --transport} and the trace know this transport by. */
  String name();

  int rank();

  int ranks();

  /**
   * Copies a frame of 1 to {@link #MAX_FRAME_BYTES} bytes and starts it on its way to another rank.
   * A frame for a lost peer is accepted and dropped.
   *
   * @param tag 0 to {@link #MAX_TAG}, handed to the receiver with the frame
   * @return false if the bounded room for this peer is used up; {@link #poll} frees it
   */
  boolean trySend(int peer, int tag, byte[] bytes, int offset, int length);

  /**
   * Lends room for the largest frame, from which {@link #trySendBlock} sends with no further copy
   * where it can. The caller is its first holder. Any thread may call this at any time.
   *
   * @return null if none is free, or if this transport has no memory to lend
   */
  default @Nullable Block claim() {
    return null;
  }

  /** Like {@link #trySend}, for the start of a claimed block, which must not change afterwards. */
  default boolean trySendBlock(int peer, int tag, Block block, int length) {
    byte[] copy = new byte[length];
    block.bytes().get(0, copy);
    return trySend(peer, tag, copy, 0, length);
  }

  /**
   * Whether frames for that peer go through shared memory, where one costs too little to be worth
   * delaying for a batch. Any thread may ask at any time, and may get an old answer.
   */
  default boolean sendsThroughMemoryTo(int peer) {
    return false;
  }

  /**
   * Like {@link #trySend}, but only where that is a short copy into shared memory. It may overlap
   * any other call, except one that sends to the same peer.
   */
  default boolean trySendAtOnce(int peer, int tag, byte[] bytes, int length) {
    return false;
  }

  /**
   * Whether {@link #poll} might find a frame. Any thread may ask at any time. It is only a hint, so
   * callers must poll now and then whatever it says.
   */
  default boolean mayHaveArrivals() {
    return true;
  }

  /** Asks to hear of a peer's loss even if no frame has passed yet, where losses are reported. */
  default void watch(int peer) {}

  /** Whether an {@link #abort} would reach that peer as a loss. Any thread may ask at any time. */
  default boolean isLinkedTo(int peer) {
    return false;
  }

  /**
   * Asks the transport to run {@code bell}, on any thread, whenever {@link #poll} has something new
   * to hand over.
   *
   * @return false if this transport learns of arrivals only by polling
   */
  default boolean ringOnArrival(Runnable bell) {
    return false;
  }

  /** Advances sends, and hands over a bounded number of frames. Returns how many. */
  int poll(Receiver receiver);

  /** Whether an accepted frame still needs calls of {@link #poll} to leave this rank. */
  boolean hasPendingSends();

  /**
   * Leaves the job in good order, once every rank is known to be doing the same. Accepted frames
   * still reach the peers that wait for them; frames that nobody will read do not hold it up.
   */
  void close();

  /** Leaves the job after a failure, within a moment whatever the peers do. The JVM goes on. */
  void abort();
}
