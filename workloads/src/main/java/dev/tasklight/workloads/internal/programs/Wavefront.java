package dev.tasklight.workloads.internal.programs;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import dev.tasklight.workloads.internal.harness.Timing;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Option;

/** A grid whose cells each wait for their north and west neighbours. Rows alternate among ranks. */
final class Wavefront implements Program {
  record Ij(int i, int j) {}

  @Option(names = "--n")
  @Between(min = 1, max = 1_000_000)
  private int n = 1000;

  @Option(names = "--repeat")
  @Between(min = 1, max = 1_000_000)
  private int repeats = 1;

  @Override
  public Results run(World world) {
    int ranks = world.ranks();
    Graph g = world.graph("wavefront");
    var cell = g.template("cell", Ij.class).keymap(k -> k.i() % ranks);
    var north = cell.reads("north", Codecs.LONG);
    var west = cell.reads("west", Codecs.LONG);
    var down = cell.edgeTo(north);
    var right = cell.edgeTo(west);
    var cornerDepths = new AtomicLong();

    cell.body(
        (k, t) -> {
          Long depth = Math.max(north.get(t), west.get(t)) + 1;
          if (k.i() + 1 < n) {
            down.send(t, new Ij(k.i() + 1, k.j()), depth);
          }
          if (k.j() + 1 < n) {
            right.send(t, new Ij(k.i(), k.j() + 1), depth);
          } else if (k.i() + 1 == n) {
            cornerDepths.addAndGet(depth);
          }
        });

    try (Run run = g.start()) {
      Runnable seedBorders =
          () -> {
            for (int x = 0; x < n; x++) {
              run.seed(north, new Ij(0, x), 0L);
              run.seed(west, new Ij(x, 0), 0L);
            }
          };
      Timing timing = Timing.seededByRankZero(world, run, repeats, seedBorders);
      long cells = (long) n * n;
      long depths = world.allReduce(cornerDepths.get(), Codecs.LONG, Long::sum);
      return Results.of(world, run, timing.totalNs())
          .put("ns_per_task", "%.1f", (double) timing.lastNs() / cells)
          .requireTasks(cells * repeats)
          .requireEqual("the sum of the corner's depths", depths, (2L * n - 1) * repeats);
    }
  }
}
