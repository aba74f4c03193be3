package dev.tasklight.comm.internal.transport.mpi;

import dev.tasklight.comm.internal.transport.Block;
import dev.tasklight.comm.internal.transport.Transport;
import org.jspecify.annotations.Nullable;

/**
 * The sends in flight, each with its own copy of its frame or with a block that it holds. They fill
 * the front of the arrays, so that one native call tests them all; the buffers behind them are free
 * for reuse.
 */
final class SendPool {
  private static final int SENDS_PER_PEER = 16;
  private static final int MOST_SENDS = 512;
  private static final int SMALL_FRAME_BYTES = 4096;

  private final Communicator comm;
  private final Abi abi;
  private final @Nullable NativeBuffer[] buffers = new NativeBuffer[MOST_SENDS];
  private final @Nullable Block[] blocks = new Block[MOST_SENDS];
  private final int[] peers = new int[MOST_SENDS];
  private final int[] inFlightTo;
  private final NativeBuffer requests = NativeBuffer.allocate(MOST_SENDS * Long.BYTES);
  private final NativeBuffer completed = NativeBuffer.allocate((1 + MOST_SENDS) * Integer.BYTES);
  private int inFlight;
  private boolean anyLarge;

  SendPool(Communicator comm) {
    this.comm = comm;
    this.abi = comm.abi;
    this.inFlightTo = new int[comm.ranks];
  }

  boolean trySend(int peer, int tag, byte[] bytes, int offset, int length) {
    if (!makeRoomFor(peer)) {
      return false;
    }
    NativeBuffer copy = freeBuffer(length);
    copy.bytes().put(0, bytes, offset, length);
    start(peer, tag, copy.address(), length);
    return true;
  }

  boolean trySend(int peer, int tag, Block block, int length) {
    if (!makeRoomFor(peer)) {
      return false;
    }
    start(peer, tag, NativeBuffer.addressOf(block.bytes()), length);
    block.retain();
    blocks[inFlight - 1] = block;
    return true;
  }

  private boolean makeRoomFor(int peer) {
    if (!hasRoomFor(peer)) {
      reap();
    }
    return hasRoomFor(peer);
  }

  private void start(int peer, int tag, long address, int length) {
    long request = abi.addressOfHandle(requests, inFlight);
    comm.library.check(
        "MPI_Isend",
        comm.calls.isend(address, length, abi.byteType(), peer, tag, comm.handle, request));
    peers[inFlight++] = peer;
    inFlightTo[peer]++;
    anyLarge |= length > SMALL_FRAME_BYTES;
  }

  /**
   * Frees large buffers promptly, so that few are in use and they stay in the cache. Small sends
   * need no call of their own until they fill the pool, since testing a receive moves them along
   * too.
   */
  void reapIfAnyLarge() {
    if (anyLarge) {
      reap();
    }
  }

  /**
   * Frees the sends that have completed, whose requests MPI sets to null. Returns whether all have.
   */
  boolean reap() {
    if (inFlight == 0) {
      return true;
    }
    long count = completed.address();
    comm.library.check(
        "MPI_Testsome",
        comm.calls.testsome(
            inFlight, requests.address(), count, count + Integer.BYTES, abi.ignoreStatuses()));
    if (completed.bytes().getInt(0) > 0) {
      for (int send = inFlight - 1; send >= 0; send--) {
        if (abi.handleAt(requests, send) == abi.nullRequest()) {
          replaceWithLast(send);
        }
      }
      anyLarge &= inFlight > 0;
    }
    return inFlight == 0;
  }

  private boolean hasRoomFor(int peer) {
    return inFlight < MOST_SENDS && inFlightTo[peer] < SENDS_PER_PEER;
  }

  private NativeBuffer freeBuffer(int length) {
    NativeBuffer buffer = buffers[inFlight];
    if (buffer == null || buffer.bytes().capacity() < length) {
      buffer =
          NativeBuffer.allocate(
              length <= SMALL_FRAME_BYTES ? SMALL_FRAME_BYTES : Transport.MAX_FRAME_BYTES);
      buffers[inFlight] = buffer;
    }
    return buffer;
  }

  private void replaceWithLast(int send) {
    inFlightTo[peers[send]]--;
    int last = --inFlight;
    Block sent = blocks[send];
    if (sent != null) {
      sent.release();
    }
    blocks[send] = blocks[last];
    blocks[last] = null;
    if (send != last) {
      NativeBuffer freed = buffers[send];
      buffers[send] = buffers[last];
      buffers[last] = freed;
      peers[send] = peers[last];
      abi.setHandleAt(requests, send, abi.handleAt(requests, last));
    }
  }
}
