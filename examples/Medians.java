import dev.tasklight.*;
import dev.tasklight.profile.*;
import java.util.*;

/** Finds the medians of 20 random samples, and shows the profiler what is inside each task. */
public class Medians {
  static final Region FILL = Region.named("fill");
  static final Region SORT = Region.named("sort");
  static final Counter SORTED = Counter.named("sorted", "B");

  public static void main(String[] args) {
    try (World world = World.init(args)) {
      int n = 100_000;
      Profiler.metadata("n", n); // The trace keeps this, to tell one run from another.
      Graph g = world.graph("medians");
      var median = g.longTemplate("median");
      var medians = g.sink("medians", Long.class, Codecs.INT);
      var found = median.edgeTo(medians);

      median.body((seed, t) -> {
        int[] values;
        try (var span = FILL.enter()) {
          values = new Random(seed).ints(n, 0, 1 << 20).toArray();
        }
        try (var span = SORT.enter()) {
          Arrays.sort(values);
          SORTED.add((long) Integer.BYTES * n);
          span.value("median", values[n / 2]); // Labels this one visit to the region.
        }
        found.send(t, seed, values[n / 2]);
      });

      try (Run run = g.start()) {
        for (int seed = 0; seed < 20 && world.rank() == 0; seed++) run.invoke(median, seed);
        run.fence();
        var all = run.gather(medians, 0).values();
        if (world.rank() == 0) {
          System.out.println("medians from " + Collections.min(all) + " to " + Collections.max(all));
        }
      }
    }
  }
}
