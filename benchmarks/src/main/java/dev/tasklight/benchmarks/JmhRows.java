package dev.tasklight.benchmarks;

import static dev.tasklight.benchmarks.Comparison.Goal.excessAtMost;

import dev.tasklight.benchmarks.workloads.RegionCost;
import dev.tasklight.benchmarks.workloads.TaskCost;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The rows that JMH measures, with one fork for each side in each round. */
final class JmhRows {
  private final Lab lab;

  JmhRows(Lab lab) {
    this.lab = lab;
  }

  List<Comparison> regions(int rounds) {
    Side on = region("recording", "region", lab.unmergedTraceProfile());
    Side clocks = region("two nanoTime calls", "twoClockReads", "off");
    Side off = region("not recording", "region", "off");
    Side empty = region("an empty loop", "emptyLoop", "off");
    Side.interleave(rounds, on, clocks, off, empty);
    return List.of(
        new Comparison(
            "region, recording", "ns", on.series("ns"), clocks.series("ns"), excessAtMost(25)),
        new Comparison(
            "region, not recording", "ns", off.series("ns"), empty.series("ns"), excessAtMost(3)),
        new Comparison(
            "region: allocation",
            "bytes",
            on.series("bytes"),
            clocks.series("bytes"),
            excessAtMost(1)));
  }

  /** One round, since what a task allocates does not depend on how fast the machine is. */
  Comparison allocation(String workload, long n, long tasks) {
    String job = workload + " --n " + n;
    Side traced = tasks("traced", job, lab.unmergedTraceProfile());
    Side plain = tasks("untraced", job, "off");
    Side.interleave(1, traced, plain);
    // No object is as small as a byte, so under one a task means none a task.
    return new Comparison(
        workload + ", traced: allocation",
        "bytes/task",
        traced.series(figures -> figures.get("bytes") / tasks),
        plain.series(figures -> figures.get("bytes") / tasks),
        excessAtMost(1));
  }

  private Side region(String name, String method, String profile) {
    return side(name, options(RegionCost.class, method, profile));
  }

  private Side tasks(String name, String job, String profile) {
    return side(name, options(TaskCost.class, "tasks", profile).param("job", job));
  }

  private Side side(String name, ChainedOptionsBuilder options) {
    return new Side(name, () -> figures(new Runner(options.build())));
  }

  private ChainedOptionsBuilder options(Class<?> benchmarks, String method, String profile) {
    TimeValue iteration = TimeValue.microseconds(lab.count(250_000));
    return new OptionsBuilder()
        .include(Pattern.quote(benchmarks.getName() + "." + method))
        .mode(Mode.AverageTime)
        .timeUnit(TimeUnit.NANOSECONDS)
        .forks(1)
        .warmupIterations(6)
        .warmupTime(iteration)
        .measurementIterations(2)
        .measurementTime(iteration)
        .jvmArgs(lab.jvmOptions().toArray(String[]::new))
        .jvmArgsAppend("-Dtasklight.profile=" + profile, lab.warmUpOption())
        .addProfiler(GCProfiler.class)
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
  }

  private Figures figures(Runner runner) {
    try {
      RunResult result = runner.runSingle();
      var allocation =
          Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"));
      return new Figures(
          Map.of("ns", result.getPrimaryResult().getScore(), "bytes", allocation.getScore()));
    } catch (RunnerException e) {
      throw new IllegalStateException("JMH failed", e);
    } finally {
      lab.removeTrace();
    }
  }
}
