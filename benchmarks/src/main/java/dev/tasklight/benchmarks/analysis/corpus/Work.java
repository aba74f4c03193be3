package dev.tasklight.benchmarks.analysis.corpus;

import dev.tasklight.Graph;
import dev.tasklight.LongTemplate;
import dev.tasklight.Run;
import dev.tasklight.World;

/** Real computing in known amounts, and the shapes of graph that several programs share. */
final class Work {
  /** About a millisecond on a present-day core. */
  private static final int STEPS_PER_UNIT = 500_000;

  private static volatile long result;

  private Work() {}

  /** Steps a xorshift generator, whose speed depends on neither caches nor the JIT's last tier. */
  static long compute(double units) {
    long state = result | 1;
    for (long left = Math.round(units * STEPS_PER_UNIT); left > 0; left--) {
      state ^= state << 13;
      state ^= state >>> 7;
      state ^= state << 17;
    }
    keep(state);
    return state;
  }

  /** Keeps the JIT from dropping the code that made a value. */
  static void keep(long value) {
    result = value;
  }

  /** Runs independent tasks, dealt round the ranks. */
  static void bag(World world, int tasks, LongTemplate.Body body) {
    Graph graph = world.graph("bag");
    var work = graph.longTemplate("work").keymap(k -> (int) (k % world.ranks())).priority(k -> -k);
    work.body(body);
    invokeAll(world, graph, work, tasks);
  }

  /** Starts the graph, invokes keys from 0 on rank 0, and waits for the end. */
  static void invokeAll(World world, Graph graph, LongTemplate first, int tasks) {
    try (Run run = graph.start()) {
      for (long k = 0; k < tasks && world.rank() == 0; k++) {
        run.invoke(first, k);
      }
      run.fence();
    }
  }
}
