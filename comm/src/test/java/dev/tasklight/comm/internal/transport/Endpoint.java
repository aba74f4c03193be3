package dev.tasklight.comm.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** A transport with blocking sends and receives, for tests. */
public final class Endpoint implements Transport.Receiver {
  public record Frame(int peer, int tag, byte[] bytes) {}

  private static final Duration PATIENCE = Duration.ofSeconds(90);

  public final Transport transport;
  public final Map<Integer, String> lost = new HashMap<>();
  final List<Frame> arrived = new ArrayList<>();

  public Endpoint(Transport transport) {
    this.transport = transport;
  }

  @Override
  public void onFrame(int peer, int tag, ByteBuffer frame) {
    byte[] bytes = new byte[frame.remaining()];
    frame.get(bytes);
    // A receiver may leave the buffer in any state.
    frame.order(ByteOrder.LITTLE_ENDIAN).limit(0);
    arrived.add(new Frame(peer, lost.containsKey(peer) ? -1 : tag, bytes));
  }

  @Override
  public void onPeerLost(int peer, String reason) {
    lost.merge(peer, reason, (first, second) -> "reported twice");
  }

  public int[] peers() {
    return IntStream.range(0, transport.ranks()).filter(peer -> peer != transport.rank()).toArray();
  }

  public void send(int peer, int tag, byte[] bytes) {
    pollUntil(() -> transport.trySend(peer, tag, bytes, 0, bytes.length));
  }

  /** The oldest frame from that peer that has not been taken. */
  public Frame receive(int peer) {
    pollUntil(() -> arrived.stream().anyMatch(frame -> frame.peer() == peer));
    Frame oldest = arrived.stream().filter(frame -> frame.peer() == peer).findFirst().orElseThrow();
    arrived.remove(oldest);
    return oldest;
  }

  public void flush() {
    pollUntil(() -> !transport.hasPendingSends());
  }

  public void barrier() {
    for (int peer : peers()) {
      send(peer, 99, new byte[1]);
    }
    for (int peer : peers()) {
      assertThat(receive(peer).tag()).isEqualTo(99);
    }
    flush();
  }

  public void pollUntil(BooleanSupplier done) {
    long deadlineNs = System.nanoTime() + PATIENCE.toNanos();
    while (!done.getAsBoolean()) {
      if (System.nanoTime() - deadlineNs > 0) {
        throw new AssertionError("rank " + transport.rank() + " waited in vain; lost: " + lost);
      }
      if (transport.poll(this) == 0) {
        LockSupport.parkNanos(20_000);
      }
    }
  }
}
