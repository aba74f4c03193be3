package dev.tasklight.benchmarks.workloads;

import dev.tasklight.World;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import java.util.Arrays;
import picocli.CommandLine.Option;

/**
 * What the recorder adds to each task of a job, beside the clock reads that any tracer needs.
 * Traced and untraced runs take turns, since the machine's speed drifts.
 */
final class ExtraTime implements Program {
  @Option(names = "--job", paramLabel = "WORD,WORD...")
  private String job = "";

  @Option(names = "--reads")
  @Between(min = 1, max = 100)
  private int clockReads = 2;

  @Option(names = "--turns")
  @Between(min = 1, max = 100_000)
  private int turns = 1;

  @Override
  public Results run(World world) {
    double[] ours = new double[turns];
    double[] clock = new double[turns];
    for (int turn = 0; turn < turns; turn++) {
      ours[turn] = nsPerTask(world, true) - nsPerTask(world, false);
      clock[turn] = clockReads * nsPerClockRead();
    }
    return new Results(0, 0).put("ours_ns", median(ours)).put("clock_ns", median(clock));
  }

  private double nsPerTask(World world, boolean recording) {
    return OnAndOff.measure(world, recording, "ns_per_task", job.split(",", -1));
  }

  private static double nsPerClockRead() {
    int reads = 200_000;
    long beginNs = System.nanoTime();
    long nowNs = beginNs;
    for (int i = 0; i < reads; i++) {
      nowNs = Math.max(nowNs, System.nanoTime());
    }
    return (double) (nowNs - beginNs) / reads;
  }

  private static double median(double[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }
}
