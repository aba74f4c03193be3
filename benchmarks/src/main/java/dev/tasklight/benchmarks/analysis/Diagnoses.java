package dev.tasklight.benchmarks.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.testing.Command;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Does each analysis name the fault that was planted? */
final class Diagnoses {
  private static final List<String> DIRECT = List.of();

  private Diagnoses() {}

  static void findings(Bench bench) {
    expect(bench, "a balanced program", "none", bench.planted(DIRECT, 2, ""));
    expect(bench, "a slow rank", "imbalance", bench.planted(DIRECT, 2, "steps=12 slow_rank=3"));
    expect(bench, "a serial chain", "serial", bench.planted(DIRECT, 2, "steps=10 chain=500"));
    expect(
        bench,
        "tiny tasks",
        "small_tasks",
        bench.planted(DIRECT, 2, "steps=1000 lanes=256 compute_us=0 update_us=0"));
    expect(
        bench,
        "a slow link",
        "communication",
        bench.planted(Bench.slowLink(), 2, "steps=200 lanes=2 compute_us=500 update_us=500"));
    expect(
        bench,
        "a GC storm",
        "gc",
        bench.planted(
            DIRECT, 2, "steps=8 garbage=100000", "--jvm-opt=-Xmx256m", "--jvm-opt=-Xmn16m"));
  }

  private static void expect(Bench bench, String fault, String kind, Bench.Job job) {
    JsonNode findings = bench.ask("report", job.trace()).path("findings");
    StringJoiner all = new StringJoiner(", ").setEmptyValue("none");
    findings.forEach(
        each ->
            all.add(
                each.path("kind").asText()
                    + " "
                    + Math.round(100 * each.path("share").asDouble())
                    + "%"));
    bench.judge(
        findings.path(0).path("kind").asText("none").equals(kind),
        "first finding of " + fault,
        all.toString());
  }

  static void scaling(Bench bench) {
    expectLoss(bench, "steps=10 chain=400", "serialisation");
    expectLoss(bench, "steps=16 crowded_lanes=10", "load_balance");
  }

  private static void expectLoss(Bench bench, String settings, String factor) {
    Path one = bench.planted(DIRECT, 1, settings).trace();
    JsonNode two =
        bench.ask("scaling", one, bench.planted(DIRECT, 2, settings).trace()).at("/runs/1");
    bench.judge(
        two.path("main_loss").asText().equals(factor),
        "scaling blames " + factor,
        String.format(
            Locale.ROOT,
            "efficiency %.2f: load_balance %.2f, serialisation %.2f",
            two.path("efficiency").asDouble(),
            two.path("load_balance").asDouble(),
            two.path("serialisation").asDouble()));
  }

  static void diff(Bench bench) {
    Path first = bench.planted(DIRECT, 2, "").trace();
    List<String> alike =
        significant(bench.ask("diff", first, bench.planted(DIRECT, 2, "").trace()));
    bench.judge(alike.isEmpty(), "diff finds nothing between like runs", alike.toString());
    List<String> slower =
        significant(bench.ask("diff", first, bench.planted(DIRECT, 2, "update_us=2600").trace()));
    bench.judge(
        slower.indexOf("template update") == 0,
        "diff puts a 30% slower template first",
        slower.toString());
  }

  private static List<String> significant(JsonNode diff) {
    return diff.path("changes")
        .valueStream()
        .filter(change -> change.path("significant").asBoolean())
        .map(change -> change.path("what").asText())
        .toList();
  }

  /** Rank 1's monotonic clock runs 1,000 s ahead, in a time namespace. */
  static void clock(Bench bench) {
    Path trace = bench.freshDirectory();
    String shiftRankOne =
        "[ \"$OMPI_COMM_WORLD_RANK\" = 0 ] || set -- unshare --time --monotonic 1000 --fork \"$@\"; exec \"$@\"";
    Command.of(
            "mpirun.openmpi",
            "--allow-run-as-root",
            "--oversubscribe",
            "--mca",
            "oob_tcp_if_include",
            "lo",
            "--mca",
            "btl_tcp_if_include",
            "lo",
            "-np",
            2)
        .with(
            "sh",
            "-c",
            shiftRankOne,
            "sh",
            Bench.SCRIPT,
            "example",
            "chain",
            "--threads",
            1,
            "--profile=trace(dir=" + trace + ")")
        .run()
        .outOrFail();
    JsonNode check = bench.ask("check", trace);
    long errorNs = check.at("/clocks/1/offset_ns").asLong() - Duration.ofSeconds(1000).toNanos();
    bench.judge(
        Math.abs(errorNs) <= 100_000 && check.path("ok").asBoolean(),
        "a clock shifted by 1,000 s is aligned",
        "off by "
            + errorNs
            + " ns (uncertainty "
            + check.at("/clocks/1/uncertainty_ns")
            + "); "
            + check.path("receives_before_send")
            + " of "
            + check.path("matched_messages")
            + " receives precede their sends");
  }
}
