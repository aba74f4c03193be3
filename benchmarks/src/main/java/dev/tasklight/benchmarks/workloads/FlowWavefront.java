package dev.tasklight.benchmarks.workloads;

import dev.tasklight.Codecs;
import dev.tasklight.Flow;
import dev.tasklight.World;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import picocli.CommandLine.Option;

/** The loop of {@code starpu_wavefront.c}: cell (i, j) updates its column's and its row's depth. */
final class FlowWavefront implements Program {
  private record Ij(int i, int j) {}

  @Option(names = "--n")
  @Between(min = 1, max = 100_000)
  private int n = 1000;

  @Override
  public Results run(World world) {
    try (Flow flow = world.flow("wavefront")) {
      var depths = flow.data("depth", Integer.class, Codecs.LONGS, x -> 0, x -> new long[1]);
      long beginNs = System.nanoTime();
      for (int i = 0; i < n; i++) {
        var row = depths.at(n + i);
        for (int j = 0; j < n; j++) {
          var column = depths.at(j);
          flow.task("cell", new Ij(i, j))
              .updates(column, row)
              .run(t -> cell(column.get(t), row.get(t)));
        }
      }
      flow.fence();
      long elapsedNs = System.nanoTime() - beginNs;
      long[] corner = world.broadcast(depths.gather(0).get(n - 1), Codecs.LONGS, 0);
      return new Results((long) n * n, elapsedNs)
          .put("ns_per_task", (double) elapsedNs / n / n)
          .requireEqual("the depth at the corner", corner[0], 2L * n - 1);
    }
  }

  private static void cell(long[] north, long[] west) {
    north[0] = Math.max(north[0], west[0]) + 1;
    west[0] = north[0];
  }
}
