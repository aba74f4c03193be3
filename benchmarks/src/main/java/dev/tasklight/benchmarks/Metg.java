package dev.tasklight.benchmarks;

import static dev.tasklight.benchmarks.Comparison.Goal.ratioAtMost;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The minimum effective task granularity: the smallest mean task time at which a runtime still
 * reaches half its own peak rate. With two points on two cores, that time is the time of a step.
 */
final class Metg {
  private static final int MOST_ITERATIONS = 1 << 19;
  private static final int FEWEST_ITERATIONS = 4;

  private final Lab lab;
  private final List<Integer> iterations =
      Stream.iterate(MOST_ITERATIONS, iter -> iter >= FEWEST_ITERATIONS, iter -> iter / 2).toList();

  Metg(Lab lab) {
    this.lab = lab;
  }

  List<Comparison> run(int rounds, Optional<Path> chart) {
    // Large tasks come first, and warm the JVM up for the small ones. Each takes about as long.
    List<String> sizes =
        iterations.stream()
            .map(iter -> iter + ":" + lab.count(Math.min(3000, 4L * MOST_ITERATIONS / iter)))
            .toList();
    // A curve is held to its own peak, so one slow moment at any size could decide the result.
    int sweeps = (int) lab.count(3);
    Side ours =
        lab.oursOnTwoRanks("Tasklight", "sweep --sizes " + String.join(",", sizes)).leastOf(sweeps);
    Side mpi =
        lab.peer("C on Open MPI", () -> lab.mpirun().with(lab.built(Peer.MPI_STENCIL), sizes))
            .leastOf(sweeps);
    Side starpu =
        lab.peer("StarPU", () -> lab.starpu(Peer.STARPU_STENCIL, 2).with(sizes)).leastOf(sweeps);
    Side.interleave(rounds, ours, mpi, starpu);
    chart.ifPresent(file -> MetgChart.write(file, medianCurves(ours, mpi, starpu)));
    String title = "METG(50%), stencil_1d";
    return List.of(
        new Comparison(title, "us", metg(ours), metg(mpi), ratioAtMost(4).ofBests()),
        new Comparison(title, "us", metg(ours), metg(starpu), ratioAtMost(0.2)));
  }

  private Series metg(Side side) {
    return side.series(
        figures -> Curve.of(iterations, iter -> figures.get(figure(iter))).metgMicros());
  }

  private Map<String, Curve> medianCurves(Side... sides) {
    Map<String, Curve> curves = new LinkedHashMap<>();
    for (Side side : sides) {
      Series any = metg(side);
      if (!any.isSkipped()) {
        curves.put(any.name(), Curve.of(iterations, iter -> side.series(figure(iter)).median()));
      }
    }
    return curves;
  }

  private static String figure(int iter) {
    return "ns_per_step_" + iter;
  }
}
