package dev.tasklight.workloads.internal.taskbench;

import dev.tasklight.workloads.internal.harness.Memory;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A shape's dependencies in both directions, tabulated once per phase so that a task looks them up
 * without allocating. A task's inputs are its sources that exist, in ascending order.
 */
final class Dependencies {
  private final Shape shape;
  private final int[][][] sources;
  private final int[][][] targets;

  Dependencies(Shape shape) {
    int phases = Math.min(shape.phases(), shape.steps());
    Memory.require(
        (double) phases * shape.width() * (8.0 * shape.mostSources() + 48),
        "the table of dependencies",
        "lower --width");
    this.shape = shape;
    sources = new int[phases][shape.width()][];
    targets = new int[phases][][];
    for (int phase = 0; phase < phases; phase++) {
      for (int p = 0; p < shape.width(); p++) {
        sources[phase][p] = shape.sources(phase, p);
      }
      targets[phase] = transpose(sources[phase]);
    }
  }

  int inputCount(int t, int p) {
    return slot(t, p, shape.end(t - 1));
  }

  /** The point of step t - 1 that feeds a slot of (t, p). */
  int source(int t, int p, int slot) {
    int[] points = sources[t % sources.length][p];
    return points[countBelow(points, shape.begin(t - 1)) + slot];
  }

  /** The slot of (t, p) that a point of step t - 1 feeds. */
  int slot(int t, int p, int source) {
    int[] points = sources[t % sources.length][p];
    return countBelow(points, source) - countBelow(points, shape.begin(t - 1));
  }

  /** The points of step t + 1 that depend on (t, p), if they {@link #exists exist}. */
  int[] targets(int t, int p) {
    return targets[(t + 1) % targets.length][p];
  }

  boolean exists(int t, int p) {
    return p >= shape.begin(t) && p < shape.end(t);
  }

  long taskTotal() {
    return IntStream.range(0, shape.steps()).mapToLong(t -> shape.end(t) - shape.begin(t)).sum();
  }

  long dependencyTotal() {
    long total = 0;
    for (int t = 0; t < shape.steps(); t++) {
      for (int p = shape.begin(t); p < shape.end(t); p++) {
        total += inputCount(t, p);
      }
    }
    return total;
  }

  private static int countBelow(int[] ascending, int bound) {
    int found = Arrays.binarySearch(ascending, bound);
    return found >= 0 ? found : -found - 1;
  }

  private static int[][] transpose(int[][] rows) {
    int[] lengths = new int[rows.length];
    Arrays.stream(rows).flatMapToInt(Arrays::stream).forEach(q -> lengths[q]++);
    int[][] columns = new int[rows.length][];
    Arrays.setAll(columns, q -> new int[lengths[q]]);
    for (int p = rows.length - 1; p >= 0; p--) {
      for (int q : rows[p]) {
        columns[q][--lengths[q]] = p;
      }
    }
    return columns;
  }
}
