package dev.tasklight.comm.internal.transport.local;

import dev.tasklight.comm.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jctools.queues.varhandle.MpscUnboundedVarHandleArrayQueue;
import org.jspecify.annotations.Nullable;

/** Connects ranks that live in one JVM, through one queue for each receiver. */
public final class LocalTransport implements Transport {
  private static final int ROOM_PER_PEER = 8 * MAX_FRAME_BYTES;
  private static final int FRAME_OVERHEAD = 256;
  private static final int FRAMES_PER_POLL = 64;

  /** A frame, or with no bytes the notice that its sender aborted. */
  private record Frame(int peer, int tag, @Nullable ByteBuffer bytes) {}

  private final List<LocalTransport> job;
  private final int rank;
  private final Queue<Frame> inbox = new MpscUnboundedVarHandleArrayQueue<>(256);

  /** What each sender has in the inbox, which is what bounds it. */
  private final AtomicIntegerArray queuedBytes;

  private volatile Runnable bell = () -> {};
  private volatile boolean left;

  private LocalTransport(List<LocalTransport> job, int rank, int ranks) {
    this.job = job;
    this.rank = rank;
    this.queuedBytes = new AtomicIntegerArray(ranks);
  }

  /** Makes the transports of a whole job, in the order of their ranks. */
  public static List<Transport> connect(int ranks) {
    if (ranks < 1) {
      throw new IllegalArgumentException("a job needs at least one rank, not " + ranks);
    }
    List<LocalTransport> job = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      job.add(new LocalTransport(job, rank, ranks));
    }
    return List.copyOf(job);
  }

  @Override
  public String name() {
    return "local";
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int ranks() {
    return job.size();
  }

  @Override
  public boolean trySend(int peer, int tag, byte[] bytes, int offset, int length) {
    LocalTransport to = job.get(peer);
    if (left || to.left) {
      return true;
    }
    if (to.queuedBytes.get(rank) >= ROOM_PER_PEER) {
      return false;
    }
    to.queuedBytes.addAndGet(rank, length + FRAME_OVERHEAD);
    ByteBuffer copy = ByteBuffer.wrap(Arrays.copyOfRange(bytes, offset, offset + length));
    to.deliver(new Frame(rank, tag, copy));
    return true;
  }

  @Override
  public boolean ringOnArrival(Runnable newBell) {
    bell = newBell;
    return true;
  }

  @Override
  public boolean isLinkedTo(int peer) {
    return peer != rank;
  }

  @Override
  public int poll(Receiver receiver) {
    int frames = 0;
    for (Frame frame; frames < FRAMES_PER_POLL && (frame = inbox.poll()) != null; ) {
      ByteBuffer bytes = frame.bytes();
      if (bytes == null) {
        receiver.onPeerLost(frame.peer(), "it left the job after a failure");
      } else {
        queuedBytes.addAndGet(frame.peer(), -(bytes.remaining() + FRAME_OVERHEAD));
        receiver.onFrame(frame.peer(), frame.tag(), bytes);
        frames++;
      }
    }
    return frames;
  }

  @Override
  public boolean hasPendingSends() {
    return false;
  }

  @Override
  public void close() {
    left = true;
  }

  @Override
  public void abort() {
    if (left) {
      return;
    }
    left = true;
    Frame notice = new Frame(rank, 0, null);
    for (LocalTransport peer : job) {
      if (peer.rank != rank && !peer.left) {
        peer.deliver(notice);
      }
    }
  }

  private void deliver(Frame frame) {
    inbox.add(frame);
    bell.run();
  }
}
