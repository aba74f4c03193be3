package dev.tasklight.workloads.internal.programs;

import dev.tasklight.Codec;
import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Memory;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import dev.tasklight.workloads.internal.harness.Timing;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Option;

/**
 * Tasks in a row, each handing one value to the next. On one rank this times the runtime's cost per
 * task. On more, every hop is a message, so it times latency, or bandwidth for large values.
 */
final class Chain implements Program {
  @Option(names = "--n")
  @Between(min = 1, max = Integer.MAX_VALUE)
  private int n = 100_000;

  @Option(names = "--repeat")
  @Between(min = 1, max = 1_000_000)
  private int repeats = 1;

  @Option(names = "--bytes")
  @Between(min = Long.BYTES, max = 1 << 30)
  private int bytes = Long.BYTES;

  @Override
  public void load(World world) {
    Memory.require(3.0 * bytes, "a value of " + bytes + " bytes", "lower --bytes");
  }

  /** The value counts its hops: it is a Long, or an array that starts with one. */
  @Override
  public Results run(World world) {
    return bytes == Long.BYTES
        ? run(world, Codecs.LONG, 0L, hops -> hops + 1, hops -> hops)
        : run(world, Codecs.BYTES, new byte[bytes], Chain::countHop, Chain::hops);
  }

  private <V> Results run(
      World world, Codec<V> codec, V first, UnaryOperator<V> countHop, ToLongFunction<V> hops) {
    int ranks = world.ranks();
    Graph g = world.graph("chain");
    var link = g.longTemplate("link").keymap(k -> (int) k % ranks);
    var in = link.takes("value", codec);
    var next = link.edgeTo(in);
    var hopsAtEnd = new AtomicLong();

    link.body(
        (k, t) -> {
          V value = countHop.apply(in.get(t));
          if (k + 1 < n) {
            next.send(t, k + 1, value);
          } else {
            hopsAtEnd.addAndGet(hops.applyAsLong(value));
          }
        });

    try (Run run = g.start()) {
      Timing timing = Timing.seededByRankZero(world, run, repeats, () -> run.seed(in, 0, first));
      long counted = world.allReduce(hopsAtEnd.get(), Codecs.LONG, Long::sum);
      return Results.of(world, run, timing.totalNs())
          .put("ns_per_task", "%.1f", (double) timing.lastNs() / n)
          .requireTasks((long) n * repeats)
          .requireEqual("the number of hops", counted, (long) n * repeats);
    }
  }

  private static long hops(byte[] value) {
    return ByteBuffer.wrap(value).getLong(0);
  }

  private static byte[] countHop(byte[] value) {
    ByteBuffer.wrap(value).putLong(0, hops(value) + 1);
    return value;
  }
}
