package dev.tasklight;

import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.internal.world.InProcessJob;
import dev.tasklight.internal.world.Options;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;

/**
 * Holds each frame back for a random time, in order for each peer, and now and then has no room.
 */
final class DelayedTransport implements Transport {
  private record Frame(long dueNs, int tag, ByteBuffer bytes) {}

  private final Transport inner;
  private final Random random;
  private final long longestNs;
  private final Map<Integer, Queue<Frame>> held = new HashMap<>();

  private DelayedTransport(Transport inner, long seed, Duration longest) {
    this.inner = inner;
    random = new Random(seed * 1_000 + inner.rank());
    longestNs = longest.toNanos();
  }

  static void run(int ranks, long seed, Duration longest, List<String> args, World.Main main) {
    List<Transport> transports =
        Transports.inProcess(ranks).stream()
            .<Transport>map(t -> new DelayedTransport(t, seed, longest))
            .toList();
    InProcessJob.run(transports, Options.read(args.toArray(String[]::new)), main);
  }

  @Override
  public boolean trySend(int peer, int tag, byte[] bytes, int offset, int length) {
    if (random.nextInt(8) == 0) {
      return false;
    }
    long dueNs = System.nanoTime() + (random.nextBoolean() ? 0 : random.nextLong(longestNs));
    ByteBuffer copy = ByteBuffer.wrap(Arrays.copyOfRange(bytes, offset, offset + length));
    return held.computeIfAbsent(peer, p -> new ArrayDeque<>()).add(new Frame(dueNs, tag, copy));
  }

  @Override
  public int poll(Receiver receiver) {
    held.forEach(
        (peer, frames) -> {
          while (!frames.isEmpty() && isPassedOn(peer, frames.peek())) {
            frames.remove();
          }
        });
    held.values().removeIf(Queue::isEmpty);
    return inner.poll(receiver);
  }

  private boolean isPassedOn(int peer, Frame frame) {
    return System.nanoTime() - frame.dueNs() >= 0
        && inner.trySend(peer, frame.tag(), frame.bytes().array(), 0, frame.bytes().limit());
  }

  @Override
  public boolean isLinkedTo(int peer) {
    return inner.isLinkedTo(peer);
  }

  @Override
  public boolean hasPendingSends() {
    return !held.isEmpty() || inner.hasPendingSends();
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
