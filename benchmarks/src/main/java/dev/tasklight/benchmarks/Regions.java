package dev.tasklight.benchmarks;

import static dev.tasklight.benchmarks.Comparison.Goal.excessAtMost;

import dev.tasklight.benchmarks.workloads.RegionCost;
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
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The cost of a region, by JMH: one fork for each side in each round. */
final class Regions {
  private final Lab lab;

  Regions(Lab lab) {
    this.lab = lab;
  }

  List<Comparison> run(int rounds) {
    Side on = jmh("recording", "region", lab.traceOption().replace("--profile=", ""));
    Side clocks = jmh("two nanoTime calls", "twoClockReads", "off");
    Side off = jmh("not recording", "region", "off");
    Side empty = jmh("an empty loop", "emptyLoop", "off");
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

  private Side jmh(String name, String method, String profile) {
    TimeValue iteration = TimeValue.microseconds(lab.count(250_000));
    var options =
        new OptionsBuilder()
            .include(Pattern.quote(RegionCost.class.getName() + "." + method))
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .warmupIterations(8)
            .warmupTime(iteration)
            .measurementIterations(2)
            .measurementTime(iteration)
            .jvmArgs(lab.jvmOptions().toArray(String[]::new))
            .jvmArgsAppend("-Dtasklight.profile=" + profile)
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    return new Side(name, () -> figures(new Runner(options)));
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
