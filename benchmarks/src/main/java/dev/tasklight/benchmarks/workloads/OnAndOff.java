package dev.tasklight.benchmarks.workloads;

import dev.tasklight.World;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Option;

/**
 * Runs a short job many times with recording on and off in turn, and gives the pair whose ratio is
 * the median. Two JVMs, or two long runs, differ by more than tracing could add.
 */
final class OnAndOff implements Program {
  private record Pair(double on, double off) {}

  @Option(names = "--job", paramLabel = "WORD,WORD...")
  private String job = "";

  @Option(names = "--pairs")
  @Between(min = 1, max = 100_000)
  private int pairs = 1;

  @Override
  public Results run(World world) {
    List<Pair> all = new ArrayList<>();
    for (int i = 0; i < pairs; i++) {
      boolean onFirst = i % 2 == 0;
      double first = seconds(world, onFirst);
      double second = seconds(world, !onFirst);
      all.add(onFirst ? new Pair(first, second) : new Pair(second, first));
    }
    all.sort(Comparator.comparingDouble(pair -> pair.on() / pair.off()));
    Pair median = all.get(pairs / 2);
    return new Results(0, 0).put("on_ms", 1e3 * median.on()).put("off_ms", 1e3 * median.off());
  }

  private double seconds(World world, boolean recording) {
    return measure(world, recording, "seconds", job.split(",", -1));
  }

  /** Runs a job with recording on or off, and returns one of its figures. */
  static double measure(World world, boolean recording, String figure, String... job) {
    if (recording) {
      world.profiler().on();
    } else {
      world.profiler().off();
    }
    return Double.parseDouble(
        Objects.requireNonNull(Contestant.run(world, job).values().get(figure)));
  }
}
