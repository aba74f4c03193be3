package dev.tasklight.benchmarks.workloads;

import dev.tasklight.World;
import dev.tasklight.benchmarks.workloads.FlightRecordedWavefront.Jfr;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import java.util.Arrays;
import picocli.CommandLine.Option;

/**
 * What our recorder and Flight Recorder each add to a task of the wavefront. The untraced run lies
 * between the two traced ones, a moment from each, since the machine's speed drifts by more.
 */
final class ExtraTime implements Program {
  @Option(names = "--n")
  @Between(min = 1, max = 1_000_000)
  private int n = 1000;

  @Option(names = "--turns")
  @Between(min = 1, max = 100_000)
  private int turns = 1;

  @Override
  public Results run(World world) {
    double[] ours = new double[turns];
    double[] theirs = new double[turns];
    for (int turn = 0; turn < turns; turn++) {
      double recorded = nsPerTask(world, true, Jfr.OFF);
      double untraced = nsPerTask(world, false, Jfr.OFF);
      ours[turn] = recorded - untraced;
      theirs[turn] = nsPerTask(world, false, Jfr.ON) - untraced;
    }
    return new Results(0, 0).put("ours_ns", median(ours)).put("jfr_ns", median(theirs));
  }

  private double nsPerTask(World world, boolean recording, Jfr jfr) {
    String[] job = {"wavefront-jfr", "--n=" + n, "--jfr=" + jfr};
    return OnAndOff.measure(world, recording, "ns_per_task", job);
  }

  private static double median(double[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }
}
