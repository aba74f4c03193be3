package dev.tasklight.analysis;

import static dev.tasklight.analysis.Exports.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.exports.ToolReaders;
import dev.tasklight.testing.synthetic.RingRun;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What StarVZ 0.8 expects. It splits the lines of pj_dump at commas, and reads by position. */
class StarVzExportTest {
  @TempDir Path directory;

  private Path export(Path trace) {
    return Exports.export(trace, "starvz", directory.resolve("out"), WHOLE);
  }

  private Path ring() {
    return export(RingRun.write(directory.resolve("run"), 2, 2, RingRun.Fate.COMPLETES));
  }

  private static List<List<String>> rows(Path export, String nature) {
    return ToolReaders.run("pj_dump", "-u", export.resolve("paje.trace")).stream()
        .filter(line -> line.startsWith(nature + ", "))
        .map(line -> Stream.of(line.split(",", -1)).map(String::strip).toList())
        .toList();
  }

  private static List<List<String>> tasks(Path export) {
    return rows(export, "State").stream()
        .filter(row -> row.get(2).equals("Worker State") && !row.get(7).equals("Idle"))
        .toList();
  }

  @Test
  void gflopAndCoordinatesAreInTheirColumnsWhateverTheNames() {
    assertThat(tasks(ring()))
        .allMatch(row -> row.size() == 20)
        .filteredOn(row -> row.get(1).equals("1_CPU0"))
        .map(row -> row.subList(14, 17))
        .containsExactly(List.of("0.000050000", "0", "1"), List.of("0.000050000", "1", "1"));
  }

  @Test
  void lanesAndCountersHaveTypesAndColumnsThatItKnows() {
    Path export = ring();
    assertThat(rows(export, "State"))
        .filteredOn(row -> !row.get(2).equals("Worker State"))
        .allMatch(row -> row.size() == 8)
        .map(row -> row.get(2))
        .containsOnly("Thread State", "User Thread State");
    assertThat(rows(export, "Variable"))
        .allMatch(row -> row.size() == 7)
        .map(row -> row.get(2))
        .contains("GFlops", "Number of Ready Tasks", "Bandwidth Out (MB/s)");
    assertThat(rows(export, "Link")).hasSize(4).allMatch(row -> row.size() == 14);
  }

  @Test
  void theGraphAndTheRecordsNameTheTasksAndLinksOfTheTrace() throws IOException {
    Path export = ring();
    List<String> jobs = tasks(export).stream().map(row -> row.get(12)).toList();
    List<String> nodes =
        Stream.concat(
                jobs.stream().map(job -> "task_" + job),
                rows(export, "Link").stream().map(row -> row.get(9)))
            .map(node -> '"' + node + '"')
            .toList();
    // Four edges are local, and each of two dependencies passes through a message.
    assertThat(Files.readAllLines(export.resolve("dag.dot")))
        .filteredOn(line -> line.contains("->"))
        .hasSize(8)
        .allSatisfy(edge -> assertThat(nodes).contains(edge.strip().split("->", -1)));
    assertThat(Files.readAllLines(export.resolve("tasks.rec")))
        .noneMatch(line -> line.contains(",") || line.endsWith("\\"))
        .filteredOn(line -> line.startsWith("JobId: "))
        .containsExactlyInAnyOrderElementsOf(jobs.stream().map(job -> "JobId: " + job).toList());
    assertThat(export.resolve("data.rec")).exists();
  }

  @Test
  void namesNeitherPassForTheRuntimesStatesNorOverflowItsBuffer() {
    Path trace = directory.resolve("run");
    try (SyntheticTrace run = new SyntheticTrace(trace, 1, 1)) {
      run.worker(0, 0).task(run.template("Callback"), 0, 1000, 2000);
      run.worker(0, 0).task(run.template("行".repeat(200)), 0, 3000, 4000);
    }
    List<List<String>> tasks = tasks(export(trace));
    assertThat(tasks.get(0).get(7)).isEqualTo("Callback (task)");
    assertThat(tasks.get(1).get(7).getBytes(StandardCharsets.UTF_8)).hasSizeBetween(100, 120);
  }

  @Test
  void aNewExportIsNotHiddenByTheSortedCopyOfAnOldOne() throws IOException {
    Path sorted = Files.createFile(ring().resolve("paje.sorted.trace.gz"));
    export(directory.resolve("run"));
    assertThat(sorted).doesNotExist();
  }
}
