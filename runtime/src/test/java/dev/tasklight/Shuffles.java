package dev.tasklight;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Seeded pipelines that run at once, each on a thread of its own. Every rank makes values, and each
 * stage passes them to a random other rank, so all ranks flood each other. The last stage is slow.
 *
 * <p>The program itself counts the bytes that have been sent to a rank and whose tasks have not
 * started, and holds them against the bound in the manual. The counts lie in a mapped file, so the
 * ranks may be processes.
 */
final class Shuffles {
  private static final int VALUES_PER_RANK = 100;
  private static final int LARGEST_VALUE_BYTES = 24 << 10;

  /** What the manual counts for the largest message, with room for its key. */
  private static final int LARGEST_MESSAGE_BYTES = LARGEST_VALUE_BYTES + 256 + 32;

  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** The job that a seed stands for. The budget is 4 or 8 of the largest messages. */
  record Shape(int ranks, int threads, int graphs, int stages, int budget) {
    static Shape of(int seed) {
      SplittableRandom random = new SplittableRandom(seed);
      return new Shape(
          2 + seed / 2 % 3,
          1 + random.nextInt(2),
          1 + seed % 2 * random.nextInt(1, 3),
          4 - seed % 3,
          (random.nextBoolean() ? 4 : 8) * LARGEST_MESSAGE_BYTES);
    }
  }

  private final World world;
  private final int seed;
  private final int stages;
  private final ByteBuffer ledger;
  private final AtomicLong mostBytes = new AtomicLong();

  private Shuffles(World world, int seed, int stages, Path file) throws IOException {
    this.world = world;
    this.seed = seed;
    this.stages = stages;
    try (FileChannel channel =
        FileChannel.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ledger = channel.map(FileChannel.MapMode.READ_WRITE, 0, (long) Long.BYTES * world.ranks());
    }
  }

  /** Throws if a value is lost or the bound is broken. The job must have the seed's shape. */
  static void run(World world, int seed, Path ledger) throws IOException {
    Shape shape = Shape.of(seed);
    int graphs = shape.graphs();
    Shuffles shuffles = new Shuffles(world, seed, shape.stages(), ledger);
    List<CompletableFuture<Long>> arrivals =
        IntStream.range(0, graphs)
            .mapToObj(
                graph ->
                    CompletableFuture.supplyAsync(
                        () -> shuffles.shuffle(graph), job -> new Thread(job).start()))
            .toList();
    long arrived = Jobs.sum(world, arrivals.stream().mapToLong(CompletableFuture::join).sum());
    if (arrived != 2L * graphs * world.ranks() * VALUES_PER_RANK) {
      throw new AssertionError(arrived + " values arrived whole");
    }
    long bound = shuffles.bound(graphs, shape.budget());
    long most = world.allReduce(shuffles.mostBytes.get(), Codecs.LONG, Math::max);
    String result = shape + ": a rank held " + most + " bytes, and the bound is " + bound;
    if (most > bound) {
      throw new AssertionError(result);
    } else if (world.rank() == 0) {
      System.out.println(result);
    }
  }

  private long bound(int graphs, int budget) {
    int senders = (world.ranks() - 1) * world.threads();
    long messages = (long) graphs * (2 * world.threads() + senders);
    // The ledger also has the value that each sending task holds, and those of starting tasks.
    messages += senders + world.threads();
    long usual = budget + (graphs - 1L) * budget / 2 + messages * LARGEST_MESSAGE_BYTES;
    // Only stages that both receive and send make ranks wait for each other in a ring.
    long overdraft = budget / 4 + (long) senders * LARGEST_MESSAGE_BYTES;
    return usual + (long) graphs * (stages - 2) * overdraft;
  }

  /** Runs one pipeline for two epochs, and returns how many right values have ended here. */
  private long shuffle(int graph) {
    SplittableRandom random = new SplittableRandom(1000L * seed + graph);
    AtomicLong arrived = new AtomicLong();
    Graph g = world.graph("shuffle " + graph);
    List<LongTemplate> templates =
        IntStream.range(0, stages).mapToObj(stage -> template(g, stage, random)).toList();
    LongInput<byte[]> in = templates.get(stages - 1).reads("in", Codecs.BYTES);
    LongInput<byte[]> last = in;
    templates
        .get(stages - 1)
        .body(
            (k, t) -> {
              byte[] value = received(last.get(t));
              arrived.addAndGet(value[value.length - 1] == (byte) (k / world.ranks()) ? 1 : 0);
              LockSupport.parkNanos(200_000);
            });
    for (int stage = stages - 2; stage >= 0; stage--) {
      in = connect(templates.get(stage), stage, in, random);
    }
    try (Run run = g.start()) {
      for (int epoch = 0; epoch < 2; epoch++) {
        LongStream.range(0, VALUES_PER_RANK)
            .map(i -> i * world.ranks() + world.rank())
            .forEach(id -> run.invoke(templates.get(0), id * world.ranks() + world.rank()));
        run.fence();
      }
    }
    return arrived.get();
  }

  /** A key is a value's number times the ranks, plus the rank of its task. */
  private LongTemplate template(Graph g, int stage, SplittableRandom random) {
    LongTemplate template = g.longTemplate("stage " + stage);
    template.keymap(k -> (int) (k % world.ranks()));
    int priority = random.nextInt(-2, 3);
    return switch (random.nextInt(4)) {
      case 0 -> template.limit(1);
      case 1 -> template.priority(k -> priority);
      default -> template;
    };
  }

  /** Has a stage send to the next one's input, and returns its own input, if it has one. */
  private LongInput<byte[]> connect(
      LongTemplate template, int stage, LongInput<byte[]> next, SplittableRandom random) {
    LongEdge<byte[]> edge = template.edgeTo(next);
    LongInput<byte[]> in = stage == 0 ? next : template.takes("in", Codecs.BYTES);
    boolean flushes = random.nextInt(3) == 0;
    long salt = random.nextLong();
    template.body(
        (k, t) -> {
          SplittableRandom dice = new SplittableRandom(salt + k);
          long id = k / world.ranks();
          byte[] value =
              stage == 0 ? new byte[1 + dice.nextInt(LARGEST_VALUE_BYTES)] : received(in.get(t));
          value[value.length - 1] = stage == 0 ? (byte) id : value[value.length - 1];
          int to = (world.rank() + dice.nextInt(1, world.ranks())) % world.ranks();
          count(to, value.length);
          edge.send(t, id * world.ranks() + to, value);
          if (flushes) {
            t.flush();
          }
        });
    return in;
  }

  private byte[] received(byte[] value) {
    count(world.rank(), -value.length);
    return value;
  }

  private void count(int rank, long bytes) {
    long held = (long) LONGS.getAndAdd(ledger, rank * Long.BYTES, bytes) + bytes;
    mostBytes.accumulateAndGet(held, Math::max);
  }
}
