package dev.tasklight.benchmarks.analysis.corpus;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;

/**
 * Programs whose two ranks wait for each other. With {@code faulty} off, each has the advised fix.
 */
final class BetweenRanks {
  private BetweenRanks() {}

  static void lateRank(World world, boolean faulty) {
    rounds(
        world,
        () -> {
          Work.compute(faulty && world.rank() == 1 ? 90 : 0);
          world.barrier();
        });
  }

  static void largeReduction(World world, boolean faulty) {
    double[] gradient = new double[faulty ? 4_000_000 : 1];
    rounds(world, () -> world.allReduce(gradient, Codecs.DOUBLES, (a, b) -> a));
  }

  /** A round is long, since a fence between cold JVMs takes some milliseconds itself. */
  private static void rounds(World world, Runnable between) {
    Graph graph = world.graph("rounds");
    var work = graph.longTemplate("work").keymap(k -> (int) k);
    work.body((k, t) -> Work.compute(100));
    try (Run run = graph.start()) {
      for (int round = 0; round < 6; round++) {
        run.invoke(work, world.rank());
        run.fence();
        between.run();
      }
    }
  }

  static void skewedKeymap(World world, boolean faulty) {
    Graph graph = world.graph("skew");
    var work = graph.longTemplate("work").keymap(k -> k % (faulty ? 10 : 2) == 0 ? 1 : 0);
    work.body((k, t) -> Work.compute(4));
    Work.invokeAll(world, graph, work, 200);
  }

  /** The rows of a triangular matrix, in two blocks or dealt in turn. */
  static void triangle(World world, boolean faulty) {
    Graph graph = world.graph("triangle");
    var row = graph.longTemplate("row").keymap(k -> (int) (faulty ? k / 100 : k % 2));
    row.body((k, t) -> Work.compute(k / 20.0));
    Work.invokeAll(world, graph, row, 200);
  }

  /** Two chains that change ranks at every step, or else stay where they are. */
  static void crossingChains(World world, boolean faulty) {
    Graph graph = world.graph("chains");
    var step = graph.longTemplate("step").keymap(k -> (int) ((faulty ? k + k / 2 : k) % 2));
    var next = step.edgeTo(step.awaits("turn", k -> k < 2 ? 0 : 1));
    step.body(
        (k, t) -> {
          Work.compute(0.06);
          if (k < 8000) {
            next.signal(t, k + 2);
          }
        });
    Work.invokeAll(world, graph, step, 2);
  }

  /** Each step of a rank's chain first fetches a value, from the other rank or from its own. */
  static void remotePulls(World world, boolean faulty) {
    Graph graph = world.graph("walks");
    var step = graph.longTemplate("step").keymap(k -> (int) (k % 2));
    step.pulls("weight", Codecs.LONG, k -> (int) ((faulty ? k + 1 : k) % 2), k -> k).lazily();
    var next = step.edgeTo(step.awaits("turn", k -> k < 2 ? 0 : 1));
    step.body(
        (k, t) -> {
          Work.compute(0.06);
          if (k < 6000) {
            next.signal(t, k + 2);
          }
        });
    Work.invokeAll(world, graph, step, 2);
  }

  /** Rank 0 reads blocks much faster than rank 1 can use them, unless both use their own. */
  static void fastProducer(World world, boolean faulty) {
    Graph graph = world.graph("pipeline");
    var read = graph.longTemplate("read").keymap(k -> faulty ? 0 : (int) (k % 2));
    var use = graph.longTemplate("use").keymap(k -> faulty ? 1 : (int) (k % 2)).priority(k -> 1);
    var out = read.edgeTo(use.reads("block", Codecs.BYTES));
    read.body((k, t) -> out.send(t, k, new byte[250_000]));
    use.body((k, t) -> Work.compute(3));
    Work.invokeAll(world, graph, read, 200);
  }
}
