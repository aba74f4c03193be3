package dev.tasklight;

import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.transport.Block;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.internal.world.InProcessJob;
import dev.tasklight.internal.world.Options;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Hands over each frame in a block, as shared memory and MPI do, and counts the holders. */
final class LendingTransport implements Transport {
  private final Transport inner;
  private final AtomicInteger holders;

  private LendingTransport(Transport inner, AtomicInteger holders) {
    this.inner = inner;
    this.holders = holders;
  }

  /** Runs two ranks of one worker each. The count is of the receivers' holds on all blocks. */
  static void run(AtomicInteger holders, World.Main main) {
    List<Transport> transports =
        Transports.inProcess(2).stream()
            .<Transport>map(inner -> new LendingTransport(inner, holders))
            .toList();
    InProcessJob.run(transports, Options.read(new String[] {"--threads=1"}), main);
  }

  private record CountedBlock(ByteBuffer bytes, AtomicInteger holders) implements Block {
    @Override
    public void retain() {
      holders.incrementAndGet();
    }

    @Override
    public void release() {
      holders.decrementAndGet();
    }
  }

  @Override
  public int poll(Receiver receiver) {
    return inner.poll(
        new Receiver() {
          @Override
          public void onFrame(int peer, int tag, ByteBuffer frame) {
            ByteBuffer copy = ByteBuffer.allocate(frame.remaining()).put(frame).flip();
            receiver.onBlock(peer, tag, new CountedBlock(copy, holders), copy.limit());
          }

          @Override
          public void onPeerLost(int peer, String reason) {
            receiver.onPeerLost(peer, reason);
          }
        });
  }

  @Override
  public boolean trySend(int peer, int tag, byte[] bytes, int offset, int length) {
    return inner.trySend(peer, tag, bytes, offset, length);
  }

  @Override
  public boolean isLinkedTo(int peer) {
    return inner.isLinkedTo(peer);
  }

  @Override
  public boolean hasPendingSends() {
    return inner.hasPendingSends();
  }

  @Override
  public String name() {
    return inner.name();
  }

  @Override
  public int rank() {
    return inner.rank();
  }

  @Override
  public int ranks() {
    return inner.ranks();
  }

  @Override
  public void close() {
    inner.close();
  }

  @Override
  public void abort() {
    inner.abort();
  }
}
