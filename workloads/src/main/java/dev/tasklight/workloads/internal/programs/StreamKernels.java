package dev.tasklight.workloads.internal.programs;

import dev.tasklight.Codecs;
import dev.tasklight.World;
import dev.tasklight.profile.Counter;
import dev.tasklight.profile.Loop;
import dev.tasklight.profile.Profiler;
import dev.tasklight.profile.Region;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Memory;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Option;

/**
 * BabelStream's five kernels on each rank's own arrays: a program with regions and no task graph.
 * Like that benchmark, it takes each kernel's best time, and leaves out the first round.
 */
final class StreamKernels implements Program {
  private static final double FIRST_A = 0.1;
  private static final double FIRST_B = 0.2;
  private static final double SCALAR = 0.4;
  private static final Region SET_UP = Region.phase("set up");
  private static final Region MEASURE = Region.phase("measure");
  private static final Loop ROUNDS = Loop.named("round");
  private static final Counter BYTES = Counter.named("bytes moved", "bytes");

  private record Kernel(Region region, int arraysTouched, Runnable code) {}

  @Option(names = "--n")
  @Between(min = 1, max = 1 << 30)
  private int n = 1 << 23;

  @Option(names = "--repeat")
  @Between(min = 2, max = 5_000)
  private int rounds = 20;

  private double[] a = new double[0];
  private double[] b = a;
  private double[] c = a;
  private double dot;

  @Override
  public void load(World world) {
    Memory.require(4.0 * Double.BYTES * n, "three arrays of " + n + " doubles", "lower --n");
    try (var span = SET_UP.enter()) {
      span.value("n", n);
      a = new double[n];
      b = new double[n];
      c = new double[n];
      Arrays.fill(a, FIRST_A);
      Arrays.fill(b, FIRST_B);
    }
  }

  @Override
  public Results run(World world) {
    List<Kernel> kernels =
        List.of(
            new Kernel(Region.named("copy"), 2, () -> System.arraycopy(a, 0, c, 0, n)),
            new Kernel(Region.named("mul"), 2, () -> mul(b, c)),
            new Kernel(Region.named("add"), 3, () -> add(a, b, c)),
            new Kernel(Region.named("triad"), 3, () -> triad(a, b, c)),
            new Kernel(Region.named("dot"), 2, () -> dot = dot(a, b)));
    Profiler.metadata("n", n);
    long beginNs = System.nanoTime();
    long[] bestNs = measure(world, kernels);
    Results results = new Results(0, System.nanoTime() - beginNs);
    for (int i = 0; i < bestNs.length; i++) {
      Kernel kernel = kernels.get(i);
      double bytes = (double) bytesMoved(kernel) * world.ranks();
      results.put(kernel.region().name() + "_gb_per_s", "%.3f", bytes / Math.max(1, bestNs[i]));
    }
    long wrong = world.allReduce(isRight() ? 0L : 1L, Codecs.LONG, Long::sum);
    return results.requireEqual("the number of ranks with wrong arrays", wrong, 0L);
  }

  private long[] measure(World world, List<Kernel> kernels) {
    long[] bestNs = new long[kernels.size()];
    Arrays.fill(bestNs, Long.MAX_VALUE);
    try (var phase = MEASURE.enter()) {
      for (int round = 0; round < rounds; round++) {
        try (var iteration = ROUNDS.iteration(round)) {
          for (int i = 0; i < bestNs.length; i++) {
            // Waiting for the slowest rank also starts the next kernel on all of them together.
            long slowestNs = world.allReduce(time(kernels.get(i)), Codecs.LONG, Math::max);
            bestNs[i] = round == 0 ? bestNs[i] : Math.min(bestNs[i], slowestNs);
          }
        }
      }
    }
    return bestNs;
  }

  private long time(Kernel kernel) {
    try (var span = kernel.region().enter()) {
      BYTES.add(bytesMoved(kernel));
      long beginNs = System.nanoTime();
      kernel.code().run();
      return System.nanoTime() - beginNs;
    }
  }

  private long bytesMoved(Kernel kernel) {
    return (long) kernel.arraysTouched() * Double.BYTES * n;
  }

  private static void mul(double[] b, double[] c) {
    for (int i = 0; i < b.length; i++) {
      b[i] = SCALAR * c[i];
    }
  }

  private static void add(double[] a, double[] b, double[] c) {
    for (int i = 0; i < c.length; i++) {
      c[i] = a[i] + b[i];
    }
  }

  private static void triad(double[] a, double[] b, double[] c) {
    for (int i = 0; i < a.length; i++) {
      a[i] = b[i] + SCALAR * c[i];
    }
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  /** A round multiplies a by s(2 + s), and leaves s and 1 + s times the old a in b and c. */
  private boolean isRight() {
    double growth = SCALAR * (2 + SCALAR);
    double before = FIRST_A * Math.pow(growth, rounds - 1);
    return allNear(a, before * growth)
        && allNear(b, before * SCALAR)
        && allNear(c, before * (1 + SCALAR))
        && allNear(new double[] {dot}, n * before * growth * before * SCALAR);
  }

  private static boolean allNear(double[] values, double expected) {
    return Arrays.stream(values).allMatch(value -> Math.abs(value / expected - 1) < 1e-6);
  }
}
