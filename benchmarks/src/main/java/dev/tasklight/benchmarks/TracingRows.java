package dev.tasklight.benchmarks;

import static dev.tasklight.benchmarks.Comparison.Goal.excessAtMost;
import static dev.tasklight.benchmarks.Comparison.Goal.ratioAtMost;

import java.util.List;

/** What tracing adds to a message, and what stack samples add to a traced run. */
record TracingRows(Lab lab, int rounds) {
  /** Any tracer needs six clock reads: for the task, the message and the idle time in between. */
  List<Comparison> hop() {
    Side both =
        lab.oursTracedOnTwoRanks(
            "extra-time --reads 6 --turns "
                + lab.count(21)
                + " --job chain,--n,"
                + lab.count(20_000));
    Side.interleave(rounds, both);
    Series clock = both.series("clock_ns").named("six clock reads");
    return List.of(
        new Comparison(
            "tracing: extra time for a hop",
            "ns/hop",
            both.series("ours_ns"),
            clock,
            excessAtMost(100)));
  }

  /** Whole processes, so that starting Flight Recorder and copying its samples count too. */
  List<Comparison> sampling() {
    String job = "taskbench --kernel compute_bound --threads 1 --width 4 --iter 100000 --steps ";
    Side probe = lab.ours("probe", job + lab.count(100));
    Side.interleave(2, probe);
    long steps = lab.count(Math.round(10e9 / 4 / probe.nsPerTask().best(true).median()));
    Side sampled = process("sampled", job + steps, ",sample");
    Side traced = process("trace alone", job + steps, "");
    Side.interleave(rounds, sampled, traced);
    lab.removeTrace();
    return List.of(
        new Comparison(
            "a run of 10 s, sampled",
            "s",
            sampled.series("wall_seconds"),
            traced.series("wall_seconds"),
            ratioAtMost(1.03)));
  }

  private Side process(String name, String job, String moreProfile) {
    return lab.wallClock(
        name,
        () -> {
          lab.removeTrace();
          return lab.tasklight().with("example", Lab.words(job), lab.traceOption() + moreProfile);
        });
  }
}
