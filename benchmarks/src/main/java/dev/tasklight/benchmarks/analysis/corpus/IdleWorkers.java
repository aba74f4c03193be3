package dev.tasklight.benchmarks.analysis.corpus;

import dev.tasklight.Gate;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import java.util.stream.LongStream;

/** Programs that leave workers idle. With {@code faulty} off, each has the advised fix. */
final class IdleWorkers {
  private IdleWorkers() {}

  static void longTaskLast(World world, boolean faulty) {
    long longKey = faulty ? 100 : 0;
    Work.bag(world, 101, (k, t) -> Work.compute(k == longKey ? 400 : 4));
  }

  /** A long chain waits behind independent tasks, unless it has the higher priority. */
  static void chainLast(World world, boolean faulty) {
    Graph graph = world.graph("mixed");
    var start = graph.longTemplate("start");
    var side = graph.longTemplate("side");
    var link = graph.longTemplate("link").priority(k -> faulty ? -1 : 1);
    var turn = link.awaits("turn");
    var toSide = start.edgeTo(side.awaits("go"));
    var first = start.edgeTo(turn);
    var next = link.edgeTo(turn);
    start.body(
        (k, t) -> {
          first.signal(t, 0);
          LongStream.range(0, 100).forEach(key -> toSide.signal(t, key));
        });
    side.body((k, t) -> Work.compute(4));
    link.body(
        (k, t) -> {
          Work.compute(4);
          if (k < 99) {
            next.signal(t, k + 1);
          }
        });
    Work.invokeAll(world, graph, start, 1);
  }

  static void oneHeavyKey(World world, boolean faulty) {
    Work.bag(world, 100, (k, t) -> Work.compute(faulty && k == 0 ? 650 : 4));
  }

  static void heavyKeyEachRound(World world, boolean faulty) {
    Graph graph = world.graph("rounds");
    var cell = graph.longTemplate("cell").priority(k -> -k);
    cell.body((k, t) -> Work.compute(faulty && k == 0 ? 100 : 4));
    try (Run run = graph.start()) {
      for (int round = 0; round < 8; round++) {
        LongStream.range(0, 12).forEach(k -> run.invoke(cell, k));
        run.fence();
      }
    }
  }

  /** One chain, or four side by side. */
  static void chain(World world, boolean faulty) {
    int width = faulty ? 1 : 4;
    Graph graph = world.graph("chain");
    var step = graph.longTemplate("step").priority(k -> -k);
    var next = step.edgeTo(step.awaits("turn", k -> k < width ? 0 : 1));
    step.body(
        (k, t) -> {
          Work.compute(4);
          if (k + width < 200) {
            next.signal(t, k + width);
          }
        });
    Work.invokeAll(world, graph, step, width);
  }

  /** One task loads everything before the rest can start, or ten load a part each. */
  static void serialSetUp(World world, boolean faulty) {
    int parts = faulty ? 1 : 10;
    Graph graph = world.graph("stages");
    var load = graph.longTemplate("load");
    var solve = graph.longTemplate("solve");
    var go = load.edgeTo(solve.awaits("go", k -> parts));
    load.body(
        (k, t) -> {
          Work.compute(500.0 / parts);
          LongStream.range(0, 80).forEach(key -> go.signal(t, key));
        });
    solve.body((k, t) -> Work.compute(4));
    Work.invokeAll(world, graph, load, parts);
  }

  /** The program's thread is slow to parse each input, or quick. */
  static void slowSeeds(World world, boolean faulty) {
    Graph graph = world.graph("inputs");
    var use = graph.longTemplate("use");
    use.body((k, t) -> Work.compute(2));
    try (Run run = graph.start()) {
      for (long k = 0; k < 150; k++) {
        Work.compute(faulty ? 4 : 0);
        run.invoke(use, k);
      }
      run.fence();
    }
  }

  static void workBetweenFences(World world, boolean faulty) {
    Graph graph = world.graph("steps");
    var cell = graph.longTemplate("cell");
    cell.body((k, t) -> Work.compute(5));
    try (Run run = graph.start()) {
      for (int round = 0; round < 10; round++) {
        LongStream.range(0, 10).forEach(k -> run.invoke(cell, k));
        run.fence();
        Work.compute(faulty ? 40 : 0);
      }
    }
  }

  static void tightLimit(World world, boolean faulty) {
    Graph graph = world.graph("limited");
    var work = graph.longTemplate("work").limit(faulty ? 1 : 4);
    work.body((k, t) -> Work.compute(4));
    Work.invokeAll(world, graph, work, 200);
  }

  /** Each task opens the gate for the next one only, or for several. */
  static void narrowWindow(World world, boolean faulty) {
    int window = faulty ? 1 : 8;
    Graph graph = world.graph("window");
    Gate gate = graph.gate("window");
    var work = graph.longTemplate("work").priority(k -> -k).constrain(gate, k -> k);
    work.body(
        (k, t) -> {
          Work.compute(4);
          gate.release(k + window);
        });
    try (Run run = graph.start()) {
      LongStream.range(0, 200).forEach(k -> run.invoke(work, k));
      gate.release(window - 1);
      run.fence();
    }
  }
}
