package dev.tasklight.workloads.internal.programs;

import dev.tasklight.Codecs;
import dev.tasklight.Edge;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.Task;
import dev.tasklight.World;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import dev.tasklight.workloads.internal.harness.Timing;
import picocli.CommandLine.Option;

/**
 * Adaptive integration. REFINE tasks halve an interval until its estimate is good enough, so the
 * data decides the tree's shape; SUM tasks fold the halves on the way back up. A sum of two is the
 * same in either order, so the integral is the same to the last bit on any number of ranks.
 */
final class Quadrature implements Program {
  /** The integrand oscillates ever faster towards this end. */
  private static final double FROM = 1e-3;

  private static final double TO = 1;
  private static final double GAUSS_NODE = Math.sqrt(0.6);

  /** One of the 2^level equal parts of the domain. */
  record Interval(int level, long index) {
    static final Interval WHOLE = new Interval(0, 0);

    Interval half(int which) {
      return new Interval(level + 1, 2 * index + which);
    }

    Interval parent() {
      return new Interval(level - 1, index / 2);
    }

    double share() {
      return Math.scalb(1.0, -level);
    }
  }

  @Option(names = "--tolerance")
  @Between(min = 1e-12, max = 1e-3)
  private double tolerance = 1e-10;

  @Override
  public Results run(World world) {
    Graph g = world.graph("quadrature");
    // Deepest first, which keeps few intervals open at a time.
    var refine = g.template("REFINE", Interval.class).priority(Interval::level);
    var sum = g.template("SUM", Interval.class).priority(k -> Long.MAX_VALUE);
    var estimate = refine.reads("estimate", Codecs.DOUBLE);
    var halves = sum.reduces("halves", Codecs.DOUBLE, Double::sum, k -> 2);
    var integral = g.sink("integral", Interval.class, Codecs.DOUBLE).keymap(k -> 0);
    var split = refine.edgeTo(estimate);
    var accept = new Upward(refine.edgeTo(halves), refine.edgeTo(integral));
    var combine = new Upward(sum.edgeTo(halves), sum.edgeTo(integral));

    refine.body(
        (k, t) -> {
          double left = gauss(k.half(0));
          double right = gauss(k.half(1));
          if (Math.abs(left + right - estimate.get(t)) <= tolerance * k.share()) {
            accept.send(t, k, left + right);
          } else {
            split.send(t, k.half(0), left);
            split.send(t, k.half(1), right);
          }
        });
    sum.body((k, t) -> combine.send(t, k, halves.get(t)));

    try (Run run = g.start()) {
      Timing timing =
          Timing.seededByRankZero(
              world, run, 1, () -> run.seed(estimate, Interval.WHOLE, gauss(Interval.WHOLE)));
      double value = world.broadcast(run.take(integral).get(Interval.WHOLE), Codecs.DOUBLE, 0);
      double error = Math.abs(value - (antiderivative(TO) - antiderivative(FROM)));
      return Results.of(world, run, timing.totalNs())
          .put("integral", value)
          .put("error", "%.3e", error)
          .require(error <= tolerance, "the error exceeds the tolerance");
    }
  }

  /** Where a finished interval's integral goes. */
  private record Upward(Edge<Interval, Double> toParent, Edge<Interval, Double> toResult) {
    void send(Task t, Interval k, double value) {
      if (k.level() > 0) {
        toParent.send(t, k.parent(), value);
      } else {
        toResult.send(t, k, value);
      }
    }
  }

  /** The three-point Gauss-Legendre rule. */
  private static double gauss(Interval interval) {
    double radius = (TO - FROM) * interval.share() / 2;
    double centre = FROM + (2 * interval.index() + 1) * radius;
    double sides = f(centre - GAUSS_NODE * radius) + f(centre + GAUSS_NODE * radius);
    return radius * (5 * sides + 8 * f(centre)) / 9;
  }

  // StrictMath gives the same bits on every host, and with them the same tree.
  private static double f(double x) {
    return 2 * x * StrictMath.sin(1 / x) - StrictMath.cos(1 / x);
  }

  private static double antiderivative(double x) {
    return x * x * StrictMath.sin(1 / x);
  }
}
