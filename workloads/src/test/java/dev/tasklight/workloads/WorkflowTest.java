package dev.tasklight.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkflowTest {
  private static final String DIAMOND =
      """
      {"workflow": {
        "specification": {"tasks": [
          {"id": "d", "name": "join_ID0004", "parents": ["b", "c"]},
          {"id": "a", "name": "split_ID0001", "children": ["b", "c"]},
          {"id": "b", "name": "work_ID0002", "parents": ["a"], "children": ["d", "c"]},
          {"id": "c", "name": "work_ID0003", "parents": ["a"]},
          {"id": "ü \\"x\\"", "name": "a/b c"}]},
        "execution": {"tasks": [
          {"id": "a", "runtimeInSeconds": 1}, {"id": "b", "runtimeInSeconds": 2.5},
          {"id": "c", "runtimeInSeconds": 4}, {"id": "d", "runtimeInSeconds": 8},
          {"id": "ü \\"x\\"", "runtimeInSeconds": 10}]}}}
      """;

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void runsAndTracesEveryTaskAndDependencyOfTheFile(int ranks) throws IOException {
    Path file = Files.writeString(directory.resolve("w.json"), DIAMOND);
    Path trace = directory.resolve("out");

    Job job = Job.run(ranks, "workflow --scale 0.004", file, Job.traceTo(trace));

    assertThat(job.values())
        .containsEntry("tasks", "5")
        .containsEntry("dependencies", "5")
        .containsEntry("recorded_work", "25.500")
        .containsEntry("recorded_span", "15.500");
    assertThat(job.number("seconds")).isGreaterThanOrEqualTo(15.5 * 0.004);
    ExecutedGraph traced = ExecutedGraph.read(trace);
    assertThat(traced.tasks)
        .containsExactlyInAnyOrder("split[a]", "work[b]", "work[c]", "join[d]", "a/b c[ü \"x\"]");
    assertThat(traced.dependencies)
        .containsExactlyInAnyOrder(
            "split[a] -> work[b]",
            "split[a] -> work[c]",
            "work[b] -> work[c]",
            "work[b] -> join[d]",
            "work[c] -> join[d]");
  }
}
