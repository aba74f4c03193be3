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
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;

/**
 * Holds each frame back for a random time, in order for each peer, and now and then has no room.
 */
final class DelayedTransport implements Transport {
  private record Frame(long dueNs, int tag, ByteBuffer bytes) {}

  private final Transport inner;
  private final Random random;
  private final IntToLongFunction delayNsTo;
  private final Map<Integer, Queue<Frame>> held = new HashMap<>();

  private DelayedTransport(Transport inner, Random random, IntToLongFunction delayNsTo) {
    this.inner = inner;
    this.random = random;
    this.delayNsTo = delayNsTo;
  }

  static void run(int ranks, long seed, Duration longest, List<String> args, World.Main main) {
    run(
        ranks,
        inner -> {
          Random random = new Random(seed * 1_000 + inner.rank());
          return new DelayedTransport(
              inner, random, peer -> random.nextBoolean() ? 0 : random.nextLong(longest.toNanos()));
        },
        args,
        main);
  }

  /** Runs a job in which only the last rank hears late from rank 0. A rank has one worker. */
  static void runWithLateRank(int ranks, Duration delay, World.Main main) {
    IntToLongFunction delayNsTo = peer -> peer == ranks - 1 ? delay.toNanos() : 0;
    run(
        ranks,
        inner -> inner.rank() == 0 ? new DelayedTransport(inner, new Random(0), delayNsTo) : inner,
        List.of("--threads=1"),
        main);
  }

  private static void run(
      int ranks, UnaryOperator<Transport> wrap, List<String> args, World.Main main) {
    List<Transport> transports = Transports.inProcess(ranks).stream().map(wrap).toList();
    InProcessJob.run(transports, Options.read(args.toArray(String[]::new)), main);
  }

  @Override
  public boolean trySend(int peer, int tag, byte[] bytes, int offset, int length) {
    if (random.nextInt(8) == 0) {
      return false;
    }
    long dueNs = System.nanoTime() + delayNsTo.applyAsLong(peer);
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
