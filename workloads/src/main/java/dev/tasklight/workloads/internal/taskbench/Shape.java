package dev.tasklight.workloads.internal.taskbench;

import java.util.stream.IntStream;

/** Which tasks (t, p) a pattern has, and which points of step t - 1 each would depend on. */
record Shape(PatternType type, int steps, int width, int radix, int period) {
  /** The first point of a step. */
  int begin(int t) {
    return type == PatternType.DOM ? Math.max(0, t + width - steps) : 0;
  }

  /** One past the last point of a step. Steps outside the run are empty. */
  int end(int t) {
    if (t < 0 || t >= steps) {
      return begin(t);
    }
    return switch (type) {
      case DOM -> begin(t) + Math.min(width, Math.min(t + 1, steps - t));
      case TREE -> Math.min(width, 1 << Math.min(t, 30));
      default -> width;
    };
  }

  /** The number of steps after which {@link #sources} repeats. */
  int phases() {
    return switch (type) {
      case FFT -> Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(width - 1));
      case SPREAD -> period;
      default -> 1;
    };
  }

  /** The points that (t, p) depends on if they exist, in ascending order, each once. */
  int[] sources(int t, int p) {
    IntStream points =
        switch (type) {
          case TRIVIAL -> IntStream.empty();
          case NO_COMM -> IntStream.of(p);
          case STENCIL_1D -> IntStream.of(p - 1, p, p + 1);
          case STENCIL_1D_PERIODIC -> IntStream.of(p - 1, p, p + 1).map(this::wrap);
          case DOM -> IntStream.of(p - 1, p);
          case TREE -> IntStream.of(p / 2);
          case FFT -> IntStream.of(p - butterflyReach(t), p, p + butterflyReach(t));
          case ALL_TO_ALL -> IntStream.range(0, width);
          case NEAREST -> IntStream.rangeClosed(p - radix / 2, p + (radix - 1) / 2);
          case SPREAD -> IntStream.range(0, radix).map(i -> wrap(p + spreadReach(t, i)));
        };
    return points.filter(q -> q >= 0 && q < width).sorted().distinct().toArray();
  }

  /** An upper bound on the length of {@link #sources}. */
  int mostSources() {
    return switch (type) {
      case ALL_TO_ALL -> width;
      case NEAREST, SPREAD -> radix;
      default -> 3;
    };
  }

  private int butterflyReach(int t) {
    return 1 << ((t + phases() - 1) % phases());
  }

  private int spreadReach(int t, int i) {
    return (int) ((long) i * width / radix) + (i > 0 ? t % period : 0);
  }

  private int wrap(int point) {
    return Math.floorMod(point, width);
  }
}
