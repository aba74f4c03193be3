package dev.tasklight;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Seeded graphs that run at once, each on a thread of its own, and in which every task sends to
 * other ranks. With a small budget, ranks often wait for each other in a ring.
 */
final class Floods {
  private static final int GRAPHS = 3;
  private static final int DEPTH = 5;
  private static final int ROOTS = 6;

  private Floods() {}

  static void run(World world, int seed) {
    long[] sums = new long[GRAPHS];
    List<CompletableFuture<Void>> graphs =
        IntStream.range(0, GRAPHS)
            .mapToObj(
                graph ->
                    CompletableFuture.runAsync(
                        () ->
                            sums[graph] =
                                flood(world, new RandomDag(GRAPHS * seed + graph, 2), graph),
                        job -> new Thread(job).start()))
            .toList();
    graphs.forEach(CompletableFuture::join);
    long expected = 2L * world.ranks() * ROOTS * ((1 << (DEPTH + 1)) - 1);
    for (long own : sums) {
      long sum = Jobs.sum(world, own);
      if (sum != expected) {
        throw new AssertionError("a sum is " + sum + ", not " + expected);
      }
    }
  }

  /** Unfolds binary trees for two epochs, and returns how many right values this rank has seen. */
  private static long flood(World world, RandomDag random, int graph) {
    AtomicLong seen = new AtomicLong();
    Graph g = world.graph("flood " + graph);
    var node = g.longTemplate("node").keymap(k -> random.choice((int) k, 1, world.ranks()));
    switch (random.choice(0, 2, 3)) {
      case 0 -> node.limit(1);
      case 1 -> node.priority(k -> random.choice((int) k, 3, 5) - 2);
      default ->
          node.pulls(
              "pulled",
              Codecs.BYTES,
              k -> random.choice((int) k, 4, world.ranks()),
              k -> new byte[2000]);
    }
    var in = node.takes("in", Codecs.INTS);
    var edge = node.edgeTo(in);
    node.body(
        (k, t) -> {
          int depth = in.get(t)[0];
          seen.addAndGet(in.get(t)[1] == k / 2 ? 1 : 0);
          int[] value = new int[2 + (1 << random.choice((int) k, 5, 15))];
          value[0] = depth + 1;
          value[1] = (int) k;
          for (int child = 0; depth < DEPTH && child < 2; child++) {
            edge.send(t, 2 * k + child, value);
            if (random.choice((int) k, 6, 3) == 0) {
              t.flush();
            }
          }
        });
    try (Run run = g.start()) {
      for (int epoch = 0; epoch < 2; epoch++) {
        LongStream.range(0, ROOTS)
            .map(root -> 1024 + world.rank() * ROOTS + root)
            .forEach(k -> run.seed(in, k, new int[] {0, (int) k / 2}));
        run.fence();
      }
    }
    return seen.get();
  }
}
