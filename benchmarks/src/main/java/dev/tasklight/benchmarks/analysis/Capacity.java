package dev.tasklight.benchmarks.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Sources;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** Does {@code report} cope with very long and very wide traces? */
final class Capacity {
  private static final int RANKS = 4;
  private static final int TASKS_PER_MESSAGE = 16;

  private Capacity() {}

  static void events(Bench bench) {
    double small = nsPerEvent(bench, 25_000_000);
    double large = nsPerEvent(bench, 100_000_000);
    bench.judge(
        large < 1.5 * small,
        "report's time grows linearly",
        String.format(
            Locale.ROOT,
            "%.0f ns an event, against %.0f ns at a quarter of the size",
            large,
            small));
  }

  private static double nsPerEvent(Bench bench, long events) {
    Path trace = bench.freshDirectory();
    // A task is two events, and so is a message.
    long steps = (long) Math.ceil(events / (RANKS * (2 + 2.0 / TASKS_PER_MESSAGE)));
    ring(trace, RANKS, steps);
    long startNs = System.nanoTime();
    JsonNode report =
        Bench.json(
            Command.of(Bench.SCRIPT, "report", trace, "--json")
                .env("TASKLIGHT_JAVA_OPTS", "-Xmx512m"));
    long tookNs = System.nanoTime() - startNs;
    bench.judge(
        report.at("/tasks/count").asLong() == RANKS * steps,
        "report on " + events / 1_000_000 + " million events in a 512 MiB heap",
        String.format(
            Locale.ROOT, "%.1f s for %,d tasks", tookNs / 1e9, report.at("/tasks/count").asLong()));
    return (double) tookNs / events;
  }

  static void ranks(Bench bench) {
    Path trace = bench.freshDirectory();
    ring(trace, 2000, 200);
    long startNs = System.nanoTime();
    String steps =
        "ulimit -n 256 && \"$0\" merge \"$1\" -o \"$1.tlt\" >&2 && \"$0\" report \"$1.tlt\" --json";
    JsonNode report =
        Bench.json(
            Command.of("sh", "-c", steps, Bench.SCRIPT, trace)
                .env("TASKLIGHT_JAVA_OPTS", "-Xmx512m"));
    bench.judge(
        report.at("/tasks/count").asLong() == 2000 * 200,
        "2,000 rank files merge and report with 256 files",
        String.format(Locale.ROOT, "%.1f s", (System.nanoTime() - startNs) / 1e9));
  }

  /** Each rank runs a chain, and now and then a task also needs a value from the rank before. */
  private static void ring(Path directory, int ranks, long steps) {
    try (SyntheticTrace run = new SyntheticTrace(directory, ranks, 1)) {
      int template = run.template("step");
      int edge = run.edge(template, template, 0);
      long[] last = new long[ranks];
      long[] received = new long[ranks];
      SyntheticThread.Message[] sent = new SyntheticThread.Message[ranks];
      for (long step = 0; step < steps; step++) {
        long nowNs = step * 1000;
        for (int rank = 0; rank < ranks; rank++) {
          last[rank] =
              run.worker(rank, 0)
                  .task(template, step, nowNs, nowNs + 900, last[rank], received[rank]);
          received[rank] = Sources.NONE;
        }
        if (step % TASKS_PER_MESSAGE == 0) {
          Arrays.setAll(
              sent,
              rank ->
                  run.worker(rank, 0).send((rank + 1) % ranks, nowNs + 910, 64, edge, last[rank]));
          Arrays.setAll(
              received,
              rank -> run.worker(rank, 0).receive(sent[(rank + ranks - 1) % ranks], nowNs + 990));
        }
      }
    }
  }
}
