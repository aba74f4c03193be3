package dev.tasklight.comm.internal.transport.mpi;

import dev.tasklight.comm.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Persistent receives from any rank, posted in a ring. MPI matches them in the order posted, so
 * only the oldest needs testing: an empty poll is one native call. Each block has its own request,
 * so a free block can take the place of one that the receiver keeps.
 */
final class ReceiveRing {
  private static final int SLOTS = 8;

  private final Communicator comm;
  private final Abi abi;
  private final NativeBlocks blocks = new NativeBlocks();
  private final NativeBlocks.Native[] slots = new NativeBlocks.Native[SLOTS];
  private final NativeBuffer requests = NativeBuffer.allocate(NativeBlocks.MOST * Long.BYTES);

  /** For each block that has a request, a buffer whose position the receiver may move. */
  private final List<ByteBuffer> views = new ArrayList<>();

  private final NativeBuffer flag = NativeBuffer.allocate(Integer.BYTES);
  private final NativeBuffer status = NativeBuffer.allocate(Abi.STATUS_SIZE);
  long received;
  private long posted;
  private boolean streaming;

  ReceiveRing(Communicator comm) {
    this.comm = comm;
    this.abi = comm.abi;
    repost();
  }

  /**
   * Hands over what has arrived. To keep latency low, the first frame after an empty poll is handed
   * over alone, with no further native call. Slots are posted again on an empty poll, or when half
   * of them are used up.
   */
  int poll(Transport.Receiver receiver) {
    if (posted - received <= SLOTS / 2) {
      repost();
    }
    int limit = streaming ? SLOTS : 1;
    int frames = 0;
    while (frames < limit && received < posted && oldestIsComplete()) {
      deliver(receiver);
      frames++;
    }
    streaming = frames > 0 && (frames == limit || received == posted);
    if (frames == 0) {
      repost();
    }
    return frames;
  }

  void cancel() {
    for (long pending = received; pending < posted; pending++) {
      comm.library.call("MPI_Cancel", request(pending));
      comm.library.call("MPI_Wait", request(pending), status.address());
    }
    for (int block = 0; block < views.size(); block++) {
      comm.library.call("MPI_Request_free", abi.addressOfHandle(requests, block));
    }
  }

  private void repost() {
    for (; posted < received + SLOTS; posted++) {
      NativeBlocks.Native block = Objects.requireNonNull(blocks.claim());
      slots[slotOf(posted)] = block;
      if (block.index() == views.size()) {
        comm.library.call(
            "MPI_Recv_init",
            block.buffer().address(),
            Transport.MAX_FRAME_BYTES,
            abi.byteType(),
            abi.anySource(),
            Abi.ANY_TAG,
            comm.handle,
            request(posted));
        views.add(block.bytes().duplicate());
      }
      comm.library.check("MPI_Start", comm.calls.start(request(posted)));
    }
  }

  private boolean oldestIsComplete() {
    comm.library.check(
        "MPI_Test", comm.calls.test(request(received), flag.address(), status.address()));
    return flag.bytes().getInt(0) != 0;
  }

  private void deliver(Transport.Receiver receiver) {
    int peer = status.bytes().getInt(abi.statusSource());
    int tag = status.bytes().getInt(abi.statusTag());
    int length = status.bytes().getInt(abi.statusBytes());
    NativeBlocks.Native block = slots[slotOf(received++)];
    // A block is lent only if it is mostly full, and if enough others remain to fill the ring.
    if (2 * length > Transport.MAX_FRAME_BYTES && blocks.held() + SLOTS <= NativeBlocks.MOST) {
      receiver.onBlock(peer, tag, block, length);
    } else {
      receiver.onFrame(
          peer,
          tag,
          views.get(block.index()).order(ByteOrder.BIG_ENDIAN).position(0).limit(length));
    }
    block.release();
  }

  private long request(long ordinal) {
    return abi.addressOfHandle(requests, slots[slotOf(ordinal)].index());
  }

  private static int slotOf(long ordinal) {
    return (int) ordinal & (SLOTS - 1);
  }
}
