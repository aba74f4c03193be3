package dev.tasklight.analysis;

import static dev.tasklight.analysis.Exports.WHOLE;
import static dev.tasklight.testing.synthetic.RingRun.COUNTER;
import static dev.tasklight.testing.synthetic.RingRun.KEY;
import static dev.tasklight.testing.synthetic.RingRun.REGION;
import static dev.tasklight.testing.synthetic.RingRun.TEMPLATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.testing.exports.DuckDb;
import dev.tasklight.testing.exports.ReadBack;
import dev.tasklight.testing.exports.ToolReaders;
import dev.tasklight.testing.synthetic.RingRun;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.TracedRegion;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportDetailsTest {
  @TempDir Path directory;

  private Path trace(int ranks) {
    return RingRun.write(directory.resolve("run"), ranks, 2, RingRun.Fate.COMPLETES);
  }

  private Path export(String format, int ranks) {
    return Exports.export(trace(ranks), format, directory.resolve("out"), WHOLE);
  }

  private Set<String> texts(String format) throws Exception {
    return ReadBack.of(format, export(format, 2)).texts;
  }

  private static String oneLine(String text) {
    return text.replace("\n", "\\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"perfetto", "chrome", "parquet"})
  void awkwardTextComesBackUnchanged(String format) throws Exception {
    assertThat(texts(format)).contains(TEMPLATE, KEY, REGION, COUNTER);
  }

  @Test
  void csvDisarmsFormulas() throws Exception {
    assertThat(texts("csv")).contains("'" + TEMPLATE, KEY, "'" + REGION, "'" + COUNTER);
  }

  @Test
  void otf2SpellsOutNewlines() throws Exception {
    assertThat(texts("otf2")).contains(oneLine(TEMPLATE), oneLine(KEY), REGION, COUNTER);
  }

  @Test
  void pajeReplacesOnlyWhatItCannotQuote() throws Exception {
    assertThat(String.join("\n", texts("paje")))
        .contains(
            Stream.of(TEMPLATE, KEY, REGION, COUNTER)
                .map(text -> oneLine(text).replace('"', '＂'))
                .toList());
  }

  @Test
  void graphvizDrawsTheTextAndTheCriticalPath() throws Exception {
    Path dot = export("dot", 2);
    JsonNode drawing =
        new ObjectMapper().readTree(String.join("\n", ToolReaders.run("dot", "-Tjson", dot)));
    assertThat(drawing.findValuesAsText("text"))
        .contains("rank 1", oneLine(TEMPLATE + "(step=0, name=" + KEY + ", rank=1)"));
    assertThat(
            ToolReaders.run(
                "gvpr",
                "E [critical == \"true\"] { print($.tail.begin_ns, \" \", $.style, \" \", $.head.begin_ns) }",
                dot))
        .containsExactlyInAnyOrder("1000 dashed 11000", "11000 solid 15500");
  }

  @Test
  void pajeHasStarPusLayout() {
    List<String> dump = ToolReaders.run("pj_dump", "-l", "4", "-u", export("paje", 12));
    assertThat(
            dump.stream()
                .filter(line -> line.startsWith("Container, "))
                .map(line -> line.substring(line.lastIndexOf(", ") + 2)))
        .doesNotHaveDuplicates()
        .contains(
            "root",
            "03_MEMNODE0",
            "03_program",
            "03_CPU1",
            "11_mpict",
            "00_sched",
            "03_UserThread3",
            "03_Lane2 gc");
    assertThat(dump)
        .anyMatch(
            line ->
                line.matches(
                    "Link, root, MPI communication, 0.0052, 0.0080, 0.0028, 1011, 11_mpict, 00_mpict, .*"))
        .anyMatch(
            line ->
                line.matches(
                    "State, 03_CPU0, Worker State, 0.0110, .*rank=3\"?, 0, 0, 03_\\d+, \\d+, 7, 0.000050000, 1, 3, -1, -1, -1"))
        .anyMatch(
            line ->
                line.matches(
                    "State, 03_CPU1, InCtx0, 0.0055, .*, consume, 0, \"?i=0\"?, 0, 0, 03_\\d+, \\d+"))
        .anyMatch(line -> line.startsWith("Event, 03_program, user event type, 0.0002, @r"));
  }

  @Test
  void pajeShowsTheRateOfEachTaskAndTheReadyOnes() {
    List<String> dump = ToolReaders.run("pj_dump", "-l", "4", export("paje", 1));
    assertThat(changes(dump, "CPU0, GFlop/s"))
        .containsExactly(
            "0.0000=0.0000", "0.0010=12.5000", "0.0050=0.0000", "0.0110=12.5000", "0.0150=0.0000");
    assertThat(changes(dump, "sched, Number of Ready Tasks"))
        .containsExactly(
            "0.0000=0.0000",
            "0.0001=1.0000",
            "0.0010=0.0000",
            "0.0050=2.0000",
            "0.0055=1.0000",
            "0.0110=0.0000",
            "0.0150=1.0000",
            "0.0155=0.0000");
  }

  private static Stream<String> changes(List<String> dump, String variable) {
    return dump.stream()
        .filter(line -> line.startsWith("Variable, " + variable))
        .map(line -> line.split(", "))
        .map(cells -> cells[3] + "=" + cells[6]);
  }

  @Test
  void pajeSpreadsAMessageOverItsFlight() {
    // 1000 bytes in 2.8 us.
    assertThat(
            changes(
                ToolReaders.run("pj_dump", "-l", "4", export("paje", 2)), "0_mpict, Bandwidth Out"))
        .startsWith("0.0000=0.0000", "0.0052=357.1429", "0.0080=0.0000");
  }

  @Test
  void pajeGivesEveryStateAColourBeforeItsUse() throws Exception {
    Map<String, String> colours = new HashMap<>();
    Set<String> ofWorkers = new HashSet<>();
    for (String line : Files.readAllLines(export("paje", 2))) {
      String[] cells = line.split("\t", -1);
      if (cells[0].equals("6")) {
        colours.put(cells[2] + cells[1], cells[4]);
      } else if (Set.of("10", "11", "20", "21").contains(cells[0])) {
        assertThat(colours).containsKey(cells[3] + cells[4]);
        if (cells[3].equals("WS")) {
          ofWorkers.add(colours.get(cells[3] + cells[4]));
        }
      }
    }
    assertThat(ofWorkers).as("two templates and Idle").hasSize(3);
  }

  @Test
  void plainPajeHasNoExtraFields() throws Exception {
    Path plain = directory.resolve("out");
    Exports.of(WHOLE).export(trace(2), ExportFormat.PAJE, true, plain);
    assertThat(plain).content(StandardCharsets.UTF_8).doesNotContain("Footprint", "step=");
    ReadBack.of("paje", plain).assertAgreesWith(Exports.report(directory.resolve("run"), WHOLE));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet"})
  void regionsAndCountersJoinTheirTasks(String format) throws Exception {
    Path out = export(format, 2);
    assertThat(
            DuckDb.query(
                "select key_step, r.iteration, r.duration_ns, c.value::bigint from"
                    + DuckDb.table(out, "tasks", format)
                    + "t join"
                    + DuckDb.table(out, "regions", format)
                    + "r on r.task = t.id join"
                    + DuckDb.table(out, "counters", format)
                    + "c on c.task = t.id where t.rank = 1 order by 1"))
        .containsExactly(List.of("0", "0", "1001", "50000"), List.of("1", "1", "1001", "50000"));
    assertThat(
            DuckDb.query(
                "select max(value) from"
                    + DuckDb.table(out, "counters", format)
                    + "where task is null"))
        .containsExactly(List.of("1235.5"));
  }

  @Test
  void hatchetNestsRegionsInTasksWithExclusiveTimes() throws Exception {
    JsonNode profile = new ObjectMapper().readTree(export("hatchet", 1).toFile());
    assertThat(profile.path("nodes").findValuesAsText("label"))
        .containsExactly(TEMPLATE, REGION, "consume");
    assertThat(profile.at("/nodes/1/parent").asInt(-1)).isZero();
    assertThat(profile.at("/data/0").valueStream().map(JsonNode::asDouble))
        .containsExactly(0.0, 0.0, 2.0, 6e-6, 8e-6, 2.0 * RingRun.FLOPS, 2.0 * RingRun.FLOPS);
    assertThat(profile.at("/columns/5").asText()).isEqualTo("counter.flops");
    assertThat(profile.path("setup.workers").asText()).isEqualTo("2");
  }

  @Test
  void hatchetDividesACounterAmongATaskAndItsRegions() throws Exception {
    Path trace = directory.resolve("run");
    try (SyntheticTrace run = new SyntheticTrace(trace, 1, 1)) {
      int flops = run.counter("flops", "flop");
      SyntheticThread worker = run.worker(0, 0);
      int task = run.template("task");
      worker.taskBegin(task, 0, 2000, worker.seed(task, -1, 1000));
      worker.regionBegin(run.region("outer", TracedRegion.Kind.REGION), 3000);
      worker.regionBegin(run.region("inner", TracedRegion.Kind.REGION), 4000);
      worker.writer().regionCounter(5000, flops, 1);
      worker.end(5000).writer().regionCounter(6000, flops, 20);
      worker.end(6000).writer().counterDelta(flops, 321);
      worker.end(7000);
    }
    Path file = Exports.export(trace, "hatchet", directory.resolve("out"), WHOLE);
    JsonNode profile = new ObjectMapper().readTree(file.toFile());

    assertThat(profile.at("/columns/6").asText()).isEqualTo("counter.flops (inc)");
    assertThat(profile.path("data").valueStream().map(row -> row.get(5) + " " + row.get(6)))
        .containsExactly("300.0 321.0", "20.0 21.0", "1.0 1.0");
  }
}
