package dev.tasklight.benchmarks.workloads;

import dev.tasklight.Graph;
import dev.tasklight.LongEdge;
import dev.tasklight.LongTemplate;
import dev.tasklight.Run;
import dev.tasklight.Task;
import dev.tasklight.World;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import dev.tasklight.workloads.internal.harness.Timing;
import picocli.CommandLine.Option;

/** A workload of n small tasks that all follow from one task, which rank 0 invokes. */
abstract class Generated implements Program {
  private static final int SENDS_PER_FLUSH = 256;

  @Option(names = "--n")
  @Between(min = 1, max = Integer.MAX_VALUE)
  int n = 1_000_000;

  @Option(names = "--repeat")
  @Between(min = 1, max = 1000)
  private int repeats = 1;

  /** Declares the n tasks, and the body of the one that starts them. */
  abstract void define(World world, Graph g, LongTemplate generator);

  /** Sends each key from 0 to n - 1 its own number. */
  final void sendToAll(LongEdge<Long> edge, Task t) {
    for (long k = 0; k < n; k++) {
      edge.send(t, k, k);
      if ((k + 1) % SENDS_PER_FLUSH == 0) {
        t.flush();
      }
    }
  }

  static void check(long key, long value) {
    if (key != value) {
      throw new IllegalStateException("task " + key + " got " + value);
    }
  }

  @Override
  public final Results run(World world) {
    Graph g = world.graph(getClass().getSimpleName());
    LongTemplate generator = g.longTemplate("generator").keymap(k -> 0);
    define(world, g, generator);
    try (Run run = g.start()) {
      Timing timing = Timing.seededByRankZero(world, run, repeats, () -> run.invoke(generator, 0));
      return Results.of(world, run, timing.totalNs())
          .put("ns_per_task", (double) timing.lastNs() / n)
          .requireTasks((n + 1L) * repeats);
    }
  }
}
