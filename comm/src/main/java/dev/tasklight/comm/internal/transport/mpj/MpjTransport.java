package dev.tasklight.comm.internal.transport.mpj;

import dev.tasklight.comm.internal.transport.Bootstrap;
import dev.tasklight.comm.internal.transport.Discard;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.TransportException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends each frame as one MPJ message, behind a byte for its tag. MPJ buffers without limit, so a
 * receiver returns a credit for each half window that it has read. A dead peer is the launcher's to
 * notice.
 */
final class MpjTransport implements Transport {
  private static final byte CREDIT = -1;
  private static final byte GOODBYE = -2;
  private static final int HALF_WINDOW = 4 * MAX_FRAME_BYTES;

  /** What MPJ's own buffers and objects are taken to add to a frame. */
  private static final int FRAME_OVERHEAD = 4096;

  private static final int FRAMES_PER_POLL = 16;
  private static final long CLOSING_PAUSE_NS = 200_000;

  private final MpjCalls mpj;
  private final int rank;
  private final Consumer<MpjCalls> ending;

  /** In multicore mode MPJ knows a rank by its thread group, and refuses other threads. */
  private final @Nullable ThreadGroup onlyGroup;

  private final int[] uncreditedTo;
  private final int[] uncreditedFrom;
  private final List<Object> requests = new ArrayList<>();
  private final byte[] outgoing = new byte[1 + MAX_FRAME_BYTES];
  private final byte[] incoming = new byte[1 + MAX_FRAME_BYTES];
  private int goodbyes;
  private boolean closing;
  private boolean left;

  MpjTransport(MpjCalls mpj, Bootstrap bootstrap, Consumer<MpjCalls> ending) {
    this.mpj = mpj;
    this.rank = bootstrap.rank();
    this.ending = ending;
    this.onlyGroup = MpjWorld.isMulticoreThread() ? Thread.currentThread().getThreadGroup() : null;
    this.uncreditedTo = new int[bootstrap.ranks()];
    this.uncreditedFrom = new int[bootstrap.ranks()];
  }

  @Override
  public String name() {
    return "mpj";
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int ranks() {
    return uncreditedTo.length;
  }

  @Override
  public boolean trySend(int peer, int tag, byte[] bytes, int offset, int length) {
    if (left) {
      return true;
    }
    if (uncreditedTo[peer] >= 2 * HALF_WINDOW || !mayCall()) {
      return false;
    }
    uncreditedTo[peer] += length + FRAME_OVERHEAD;
    System.arraycopy(bytes, offset, outgoing, 1, length);
    send(peer, (byte) tag, length);
    return true;
  }

  @Override
  public int poll(Receiver receiver) {
    if (left || !mayCall()) {
      return 0;
    }
    if (!requests.isEmpty()) {
      requests.removeIf(mpj::isComplete);
    }
    int frames = 0;
    for (int peer; frames < FRAMES_PER_POLL && (peer = mpj.probe()) >= 0; ) {
      int length = mpj.receive(peer, incoming) - 1;
      switch (incoming[0]) {
        case CREDIT -> uncreditedTo[peer] -= HALF_WINDOW;
        case GOODBYE -> goodbyes++;
        default -> {
          receiver.onFrame(peer, incoming[0], ByteBuffer.wrap(incoming, 1, length));
          credit(peer, length);
          frames++;
        }
      }
    }
    return frames;
  }

  /** MPJ moves a message on by itself. */
  @Override
  public boolean hasPendingSends() {
    return false;
  }

  /** A goodbye is the last message to each peer, so nothing is left in MPJ once all have come. */
  @Override
  public void close() {
    if (left) {
      return;
    }
    if (!mayCall()) {
      throw new TransportException("under mpjrun, a thread of the rank's own must close its World");
    }
    closing = true;
    if (onlyGroup != null) { // Before the goodbyes, after which another rank may exit.
      SharedExit.waitForThisThread();
    }
    for (int peer = 0; peer < ranks(); peer++) {
      if (peer != rank) {
        send(peer, GOODBYE, 0);
      }
    }
    while (goodbyes < ranks() - 1 || !requests.isEmpty()) {
      if (poll(Discard.ALL) == 0) {
        LockSupport.parkNanos(CLOSING_PAUSE_NS);
      }
    }
    left = true;
    ending.accept(mpj);
  }

  @Override
  public void abort() {
    left = true;
  }

  private boolean mayCall() {
    return onlyGroup == null || onlyGroup.equals(Thread.currentThread().getThreadGroup());
  }

  private void credit(int peer, int length) {
    uncreditedFrom[peer] += length + FRAME_OVERHEAD;
    if (uncreditedFrom[peer] >= HALF_WINDOW && !closing) {
      uncreditedFrom[peer] -= HALF_WINDOW;
      send(peer, CREDIT, 0);
    }
  }

  private void send(int peer, byte tag, int length) {
    outgoing[0] = tag;
    requests.add(mpj.isend(peer, outgoing, 1 + length));
  }
}
