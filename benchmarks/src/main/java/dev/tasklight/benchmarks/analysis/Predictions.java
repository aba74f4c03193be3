package dev.tasklight.benchmarks.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.benchmarks.Figures;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Do the span and {@code whatif} agree with what really happens? */
final class Predictions {
  private static final List<String> DIRECT = List.of();

  /** Each workflow is scaled so that one worker needs about this long. */
  private static final double WORK_SECONDS = 6;

  private Predictions() {}

  static void span(Bench bench, Path workflow) {
    double scale = scale(bench, workflow);
    for (int ranks : List.of(1, 3)) {
      Bench.Job job = bench.example(DIRECT, ranks, 4, "workflow", workflow, "--scale", scale);
      JsonNode span = bench.ask("report", job.trace()).path("span");
      bench.judgeClose(
          "span of " + shortName(workflow) + " on " + ranks,
          span.path("length_ns").asDouble(),
          printed(job, "recorded_span") * scale * 1e9,
          5);
    }
  }

  static void workers(Bench bench, Path workflow) {
    double scale = scale(bench, workflow);
    Path one = bench.example(DIRECT, 1, 1, "workflow", workflow, "--scale", scale).trace();
    for (int workers : List.of(2, 4, 8)) {
      Bench.Job real = bench.example(DIRECT, 1, workers, "workflow", workflow, "--scale", scale);
      compare(
          bench,
          shortName(workflow) + " on " + workers + " workers, from 1",
          real,
          10,
          one,
          "--workers",
          workers);
    }
  }

  static void changes(Bench bench) {
    Bench.Job cholesky = bench.example(DIRECT, 2, 1, "cholesky", "--n", 4096);
    compare(bench, "cholesky on 2 ranks, unchanged", cholesky, 5, cholesky.trace());

    Path usual = bench.planted(DIRECT, 2, "steps=20 chain=100").trace();
    compare(
        bench,
        "--speedup update=4",
        bench.planted(DIRECT, 2, "steps=20 chain=100 update_us=500"),
        15,
        usual,
        "--speedup",
        "update=4");

    String lockStep = "steps=300 lanes=2 compute_us=500 update_us=500";
    List<String> unlimited = Bench.limitedTo("100gbit", 65536);
    Bench.Job far = bench.planted(Bench.slowLink(), 2, lockStep);
    String latency = Math.round(printed(far, "latency_ns") / 1000) + "us";
    compare(
        bench,
        "--latency " + latency,
        far,
        15,
        bench.planted(unlimited, 2, lockStep).trace(),
        "--latency",
        latency);

    Object[] bulk = {"chain", "--n", 100, "--bytes", 1 << 20};
    Bench.Job narrow = bench.example(Bench.limitedTo("400mbit", 65536), 2, 1, bulk);
    compare(
        bench,
        "--bandwidth 400Mbit/s",
        narrow,
        15,
        bench.example(unlimited, 2, 1, bulk).trace(),
        "--bandwidth",
        "400Mbit/s");
  }

  private static void compare(
      Bench bench, String claim, Bench.Job real, double percent, Path from, Object... options) {
    Object[] words = Stream.concat(Stream.of("whatif", from), Stream.of(options)).toArray();
    bench.judgeClose(
        "whatif " + claim,
        bench.ask(words).path("predicted_ns").asDouble(),
        (double) bench.wallNs(real),
        percent);
  }

  private static double scale(Bench bench, Path workflow) {
    return WORK_SECONDS
        / printed(
            bench.example(DIRECT, 1, 1, "workflow", workflow, "--scale", 1e-6), "recorded_work");
  }

  private static double printed(Bench.Job job, String name) {
    return Figures.parse(job.out()).get(name);
  }

  private static String shortName(Path workflow) {
    return workflow.getFileName().toString().replaceFirst("[-.].*", "");
  }
}
