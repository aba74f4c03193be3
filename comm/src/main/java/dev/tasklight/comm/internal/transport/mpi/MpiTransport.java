package dev.tasklight.comm.internal.transport.mpi;

import dev.tasklight.comm.internal.transport.Block;
import dev.tasklight.comm.internal.transport.Bootstrap;
import dev.tasklight.comm.internal.transport.Discard;
import dev.tasklight.comm.internal.transport.Exchange;
import dev.tasklight.comm.internal.transport.Transport;
import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends each frame as one MPI message. A dead peer is the launcher's to notice. */
public final class MpiTransport implements Transport {
  private static final long CLOSING_PAUSE_NS = 100_000;

  /** Keeps buffers from the collector, since libmpi points into them until an orderly close. */
  private static final List<MpiTransport> UNCLOSED =
      Collections.synchronizedList(new ArrayList<>());

  private final Communicator comm;
  private final SendPool sends;
  private final ReceiveRing receives;
  private final NativeBlocks blocks = new NativeBlocks();
  private final long[] sentTo;
  private final Runnable afterClose;
  private boolean left;

  /** Joins the job. Every rank must do so. */
  public MpiTransport(MpiLibrary library, Bootstrap bootstrap, Runnable afterClose) {
    this.afterClose = afterClose;
    comm = new Communicator(library, bootstrap);
    sends = new SendPool(comm);
    receives = new ReceiveRing(comm);
    sentTo = new long[comm.ranks];
    UNCLOSED.add(this);
  }

  /** As {@link Exchange#allGather}, for ranks whose libmpi alone may talk to the launcher. */
  public List<String> allGather(String word) {
    int size = Exchange.LONGEST_WORD;
    byte[] own = Arrays.copyOf(word.getBytes(StandardCharsets.US_ASCII), size);
    byte[] all = new byte[size * comm.ranks];
    long type = comm.abi.byteType();
    comm.library.call("MPI_Allgather", own, size, type, all, size, type, comm.handle);
    return IntStream.range(0, comm.ranks)
        .mapToObj(rank -> new String(all, rank * size, size, StandardCharsets.US_ASCII).trim())
        .toList();
  }

  @Override
  public String name() {
    return "mpi";
  }

  @Override
  public int rank() {
    return comm.rank;
  }

  @Override
  public int ranks() {
    return comm.ranks;
  }

  @Override
  public boolean trySend(int peer, int tag, byte[] bytes, int offset, int length) {
    return left || count(peer, sends.trySend(peer, tag, bytes, offset, length));
  }

  @Override
  public @Nullable Block claim() {
    return blocks.claim();
  }

  @Override
  public boolean trySendBlock(int peer, int tag, Block block, int length) {
    return left || count(peer, sends.trySend(peer, tag, block, length));
  }

  private boolean count(int peer, boolean sent) {
    sentTo[peer] += sent ? 1 : 0;
    return sent;
  }

  @Override
  public int poll(Receiver receiver) {
    if (left) {
      return 0;
    }
    sends.reapIfAnyLarge();
    return receives.poll(receiver);
  }

  @Override
  public boolean hasPendingSends() {
    return !left && !sends.reap();
  }

  /** MPI wants every message received before it ends, so the ranks compare counts and drain. */
  @Override
  public void close() {
    if (left) {
      return;
    }
    long expected = framesSentHere();
    while (receives.received < expected || !sends.reap()) {
      drain();
    }
    left = true;
    receives.cancel();
    UNCLOSED.remove(this);
    comm.free();
    afterClose.run();
  }

  @Override
  public void abort() {
    left = true;
  }

  private long framesSentHere() {
    NativeBuffer outgoing = NativeBuffer.allocate(Long.BYTES * comm.ranks);
    NativeBuffer incoming = NativeBuffer.allocate(Long.BYTES * comm.ranks);
    NativeBuffer request = NativeBuffer.allocate(Long.BYTES);
    outgoing.bytes().asLongBuffer().put(sentTo);
    long type = comm.abi.byteType();
    comm.library.call(
        "MPI_Ialltoall",
        outgoing.address(),
        Long.BYTES,
        type,
        incoming.address(),
        Long.BYTES,
        type,
        comm.handle,
        request.address());
    int[] done = new int[1];
    try {
      while (done[0] == 0) {
        drain();
        comm.library.call("MPI_Test", request.address(), done, comm.abi.ignoreStatuses());
      }
    } finally {
      Reference.reachabilityFence(outgoing);
      Reference.reachabilityFence(request);
    }
    long frames = 0;
    for (int peer = 0; peer < comm.ranks; peer++) {
      frames += incoming.bytes().getLong(Long.BYTES * peer);
    }
    return frames;
  }

  private void drain() {
    if (poll(Discard.ALL) == 0) {
      LockSupport.parkNanos(CLOSING_PAUSE_NS);
    }
  }
}
