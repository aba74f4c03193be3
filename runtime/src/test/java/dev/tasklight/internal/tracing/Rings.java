package dev.tasklight.internal.tracing;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import java.util.function.LongConsumer;

/** Graphs for the tests of counters and steering. */
final class Rings {
  private Rings() {}

  /** Passes a value from rank to rank, in tasks 0 to {@code hops - 1}. */
  static void run(World world, String template, int hops, LongConsumer inEachTask) {
    Graph g = world.graph(template);
    var hop = g.longTemplate(template).keymap(k -> (int) (k % world.ranks()));
    var in = hop.reads("in", Codecs.LONG);
    var next = hop.edgeTo(in);
    hop.body(
        (k, t) -> {
          inEachTask.accept(k);
          if (k + 1 < hops) {
            next.send(t, k + 1, k);
          }
        });
    try (Run run = g.start()) {
      if (world.rank() == 0) {
        run.seed(in, 0, 0L);
      }
      run.fence();
    }
  }

  static void job(int ranks, String profile, World.Main main) {
    World.inProcess(ranks, new String[] {"--threads", "2", "--profile=" + profile}, main);
  }
}
