package dev.tasklight.benchmarks.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.internal.support.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Does {@code report} cope with very long and very wide traces? */
final class Capacity {
  private static final Duration LONGEST = Duration.ofMinutes(10);
  private static final int TASKS_PER_MESSAGE = 16;

  private record Cost(double nsPerTask, double bytesPerTask) {}

  private Capacity() {}

  /** Reports on real wavefronts of 10, 30 and 100 million tasks, in a heap of 512 MiB. */
  static void tasks(Bench bench) {
    Cost small = cost(bench, 3163);
    cost(bench, 5478);
    Cost large = cost(bench, 10_000);
    bench.judge(
        large.nsPerTask() < 1.5 * small.nsPerTask()
            && large.bytesPerTask() < 1.5 * small.bytesPerTask(),
        "report's time and memory grow linearly",
        String.format(
            Locale.ROOT,
            "%.0f ns and %.0f bytes a task, against %.0f and %.0f at a tenth of the size",
            large.nsPerTask(),
            large.bytesPerTask(),
            small.nsPerTask(),
            small.bytesPerTask()));
  }

  /** GNU time gives the peak resident memory, which includes the mapped scratch file. */
  private static Cost cost(Bench bench, long side) {
    Path trace = bench.freshDirectory();
    Command.of(Bench.SCRIPT, "example", "wavefront", "--n", side)
        .with("--profile=trace(dir=" + trace + ")")
        .within(LONGEST)
        .run()
        .outOrFail();
    Command.Result result =
        Command.of("time", "--format=%e %M", Bench.SCRIPT, "report", trace)
            .env("TASKLIGHT_JAVA_OPTS", "-Xmx512m")
            .within(LONGEST)
            .run();
    long tasks = side * side;
    boolean countedAll = result.outOrFail().contains(Units.count(tasks, "task"));
    List<String> lines = result.err().lines().toList();
    String[] used = lines.get(lines.size() - 1).split(" ", -1);
    double seconds = Double.parseDouble(used[0]);
    long bytes = 1024 * Long.parseLong(used[1]);
    bench.judge(
        countedAll,
        "report on " + tasks / 1_000_000 + " million tasks in a 512 MiB heap",
        String.format(Locale.ROOT, "%.1f s, and %s at the peak", seconds, Units.bytes(bytes)));
    return new Cost(1e9 * seconds / tasks, (double) bytes / tasks);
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
