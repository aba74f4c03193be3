package dev.tasklight.comm.internal.transport.mpi;

import dev.tasklight.comm.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Persistent receives from any rank, posted in a ring. MPI matches them in the order posted, so
 * only the oldest needs testing: an empty poll is one native call.
 */
final class ReceiveRing {
  private static final int SLOTS = 8;

  private final Communicator comm;
  private final Abi abi;
  private final NativeBuffer[] buffers = new NativeBuffer[SLOTS];
  private final NativeBuffer requests = NativeBuffer.allocate(SLOTS * Long.BYTES);
  private final NativeBuffer flag = NativeBuffer.allocate(Integer.BYTES);
  private final NativeBuffer status = NativeBuffer.allocate(Abi.STATUS_SIZE);
  long received;
  private long posted;
  private boolean streaming;

  ReceiveRing(Communicator comm) {
    this.comm = comm;
    this.abi = comm.abi;
    for (int slot = 0; slot < SLOTS; slot++) {
      buffers[slot] = NativeBuffer.allocate(Transport.MAX_FRAME_BYTES);
      comm.library.call(
          "MPI_Recv_init",
          buffers[slot].address(),
          Transport.MAX_FRAME_BYTES,
          abi.byteType(),
          abi.anySource(),
          Abi.ANY_TAG,
          comm.handle,
          request(slot));
    }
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
    for (int slot = 0; slot < SLOTS; slot++) {
      comm.library.call("MPI_Request_free", request(slot));
    }
  }

  private void repost() {
    for (; posted < received + SLOTS; posted++) {
      comm.library.check("MPI_Start", comm.calls.start(request(posted)));
    }
  }

  private boolean oldestIsComplete() {
    comm.library.check(
        "MPI_Test", comm.calls.test(request(received), flag.address(), status.address()));
    return flag.bytes().getInt(0) != 0;
  }

  private void deliver(Transport.Receiver receiver) {
    ByteBuffer fields = status.bytes();
    ByteBuffer frame = buffers[slotOf(received++)].bytes();
    frame.order(ByteOrder.BIG_ENDIAN).position(0).limit(fields.getInt(abi.statusBytes()));
    receiver.onFrame(fields.getInt(abi.statusSource()), fields.getInt(abi.statusTag()), frame);
  }

  private long request(long ordinal) {
    return abi.addressOfHandle(requests, slotOf(ordinal));
  }

  private static int slotOf(long ordinal) {
    return (int) ordinal & (SLOTS - 1);
  }
}
