package dev.tasklight.cli.internal;

import static dev.tasklight.cli.internal.InProcess.tasklight;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Command.Result;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.format.SourceBits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalysisCommandsTest {
  @TempDir Path directory;

  private static JsonNode json(Object... words) throws IOException {
    return new ObjectMapper().readTree(tasklight(words).out());
  }

  /** A task of 1 ms on rank 0 feeds one on rank 1. */
  private Path run(String name, long consumerNs) {
    Path path = directory.resolve(name);
    try (SyntheticTrace run = new SyntheticTrace(path, 2, 1)) {
      int make = run.template("make");
      int use = run.template("use");
      SyntheticThread zero = run.worker(0, 0);
      zero.taskBegin(make, 3, 0, Sources.NONE);
      zero.regionBegin(run.region("kernel", TracedRegion.Kind.REGION), 0).end(10).end(1_000_000);
      SyntheticThread.Message value =
          zero.send(
              1, 1_000_000, 64, run.edge(make, use, 0), SourceBits.of(SourceBits.TASK, true, 0, 0));
      long received = run.worker(1, 0).idle(0, 2_000_000).receive(value, 2_000_000);
      run.worker(1, 0).task(use, 4, 2_000_000, 2_000_000 + consumerNs, received);
      zero.idle(1_000_000, 2_000_000 + consumerNs);
    }
    return path;
  }

  @Test
  void aRunThatDiedEarlyIsNoImprovement() {
    Path dead = directory.resolve("dead");
    try (SyntheticTrace run = new SyntheticTrace(dead, 1, 1)) {
      run.worker(0, 0).task(run.template("make"), 3, 0, 1_000, Sources.NONE);
      run.rank(0).dieAt(2_000);
    }
    Path whole = run("whole", 1_000_000);

    Result gate = tasklight("diff", whole, dead, "--fail-above", "5");
    assertThat(gate.exitCode()).isEqualTo(1);
    assertThat(gate.err()).contains("dead failed, got stuck or was cut off");
    assertThat(tasklight("diff", whole, dead, "--fail-above", "5", "--to", "1us").err())
        .as("a window that ends before the death")
        .contains("dead failed, got stuck or was cut off");
    assertThat(tasklight("diff", whole, dead).out()).contains("outcome");
    assertThat(tasklight("whatif", dead, "--workers", "2").err()).contains("cover only what ran");
    assertThat(tasklight("whatif", whole, "--workers", "2").err()).isEmpty();
  }

  private static void assertHas(JsonNode json, String pointers) {
    assertThat(pointers.split("\\s+"))
        .filteredOn(pointer -> json.at("/" + pointer).isMissingNode())
        .isEmpty();
  }

  @Test
  void aMergedFileGivesTheSameReportAsItsDirectory() throws IOException {
    Path run = run("a", 1_000_000);
    Path merged = directory.resolve("a.tlt");
    assertThat(tasklight("merge", run, "-o", merged).out()).contains("2 ranks");
    assertThat(tasklight("report", merged).out())
        .contains("3.00 ms on 2 ranks", "1 dependency")
        .isEqualTo(tasklight("report", run).out());
    assertThat(
            json("report", merged, "--json", "--ranks", "1", "--to", "2.5ms")
                .at("/tasks/total_ns")
                .asLong())
        .isEqualTo(500_000);
  }

  @Test
  void aDirectoryOfRunsIsAnsweredWithOneOfThem() {
    Path run = run("process-1", 1_000_000);
    Result result = tasklight("report", directory);
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("name a run inside it, such as " + run).hasLineCount(1);
  }

  @Test
  void theJsonHasItsPromisedKeys() throws IOException {
    Path run = run("a", 1_000_000);
    JsonNode report = json("report", run, "--json");
    assertHas(
        report,
        """
        ranks workers wall_ns metadata tasks/count tasks/total_ns tasks/dependencies
        templates/0/name templates/0/count templates/0/total_ns
        messages/sent messages/received messages/bytes messages/matrix/1/1
        worker_time/total_ns worker_time/task_ns worker_time/runtime_ns worker_time/comm_ns
        worker_time/idle_ns worker_time/unrecorded_ns
        idle_causes/0/cause idle_causes/0/template idle_causes/0/ns
        span/length_ns span/complete span/tasks/0/template span/tasks/0/key/i span/tasks/0/rank
        critical_path/length_ns critical_path/complete critical_path/steps/0
        regions/0/path regions/0/calls regions/0/inclusive_ns regions/0/exclusive_ns
        findings/0/kind findings/0/text""");
    assertThat(report.at("/critical_path/steps/0/kind").asText()).isEqualTo("compute");
    assertHas(
        json("check", run, "--json"),
        """
        ok events dropped_events incomplete_ranks unmatched_messages receives_before_send
        clocks/1/rank clocks/1/offset_ns clocks/1/uncertainty_ns""");
    assertHas(
        json("diff", run, run, "--json"),
        "setup_changes changes/0/what changes/0/before_ns changes/0/after_ns changes/0/significant");
    assertHas(
        json("scaling", run, "--json").at("/runs/0"),
        "ranks workers speedup efficiency load_balance serialisation transfer task_growth");
  }

  @Test
  void whatifTakesSeveralChangesAtOnce() throws IOException {
    JsonNode prediction =
        json(
            "whatif",
            run("a", 1_000_000),
            "--speedup",
            "make=2",
            "--speedup",
            "use=4",
            "--latency",
            "50us",
            "--bandwidth",
            "64MB/s",
            "--json");
    assertThat(prediction.path("measured_ns").asLong()).isEqualTo(3_000_000);
    assertThat(prediction.path("predicted_ns").asLong())
        .isEqualTo(500_000 + 50_000 + 1_000 + 250_000);
  }

  @Test
  void checkExitsOneWhenARankIsMissing() throws IOException {
    Path run = run("a", 1_000_000);
    assertThat(tasklight("check", run).exitCode()).isZero();
    Files.delete(run.resolve(FileNames.rankFile(1)));
    assertThat(tasklight("check", run).exitCode()).isEqualTo(1);
    assertThat(tasklight("report", run).out()).contains("No file was found of rank 1");
  }

  @Test
  void diffFailsOnlyAboveItsLimitAndTakesASavedReport() throws IOException {
    Path saved =
        Files.writeString(
            directory.resolve("a.json"), tasklight("report", run("a", 1_000_000), "--json").out());
    Path slower = run("b", 1_600_000);
    Result result = tasklight("diff", saved, slower, "--fail-above", "19");
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out()).containsPattern("template use +1.00 ms +1.60 ms +\\+600 us +\\+60.0%");
    assertThat(
            tasklight("diff", saved, saved, "--against", slower, "--fail-above", "21%").exitCode())
        .isZero();
    assertThat(tasklight("diff", slower, saved, "--fail-above", "0").exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "report ABSENT | absent",
        "report JUNK | junk",
        "merge ABSENT | absent",
        "check RUN --ranks 2 | no rank 2",
        "whatif RUN --workers 0 | at least 1",
        "whatif RUN --speedup use=0 | positive factor",
        "whatif RUN --speedup nobody=2 | it has make, use",
        "whatif RUN --latency 5 | not a time",
        "whatif RUN --bandwidth fast | not a bandwidth",
        "diff RUN | two runs",
        "diff RUN JUNK | not JSON",
        "diff RUN RUN --fail-above lots | percentage",
        "export RUN --format chrome -o ABSENT/out.json | absent"
      })
  void aMistakeExitsTwoWithOneLine(String line, String message) throws IOException {
    Path junk = Files.writeString(directory.resolve("junk"), "{ no");
    Path run = run("a", 1_000_000);
    Result result =
        tasklight(
            Arrays.stream(line.split(" "))
                .map(
                    word ->
                        word.replace("RUN", run.toString())
                            .replace("JUNK", junk.toString())
                            .replace("ABSENT", directory.resolve("absent").toString()))
                .toArray());
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message).hasLineCount(1);
  }

  @Test
  void aReportThatCannotBeSavedFailsButAReaderMayLeaveEarly() {
    Path run = run("a", 1_000_000);
    Function<String, Result> reportInto =
        target ->
            Command.of("sh", "-c", "\"$@\" " + target, "sh", Command.javaLine())
                .with("-XX:TieredStopAtLevel=1", Main.class.getName(), "report", run)
                .run();
    Result full = reportInto.apply(">/dev/full");
    assertThat(full.exitCode()).isEqualTo(2);
    assertThat(full.err()).contains("could not write all of the output").hasLineCount(1);
    assertThat(reportInto.apply("| true").err()).isEmpty();
  }
}
