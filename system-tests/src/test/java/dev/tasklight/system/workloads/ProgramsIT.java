package dev.tasklight.system.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.system.support.ProfiledJobs;
import dev.tasklight.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramsIT {
  @TempDir Path directory;

  @Test
  void aWorkflowsTraceHoldsItsTasksDependenciesAndLongestChain() throws IOException {
    Files.writeString(
        directory.resolve("w.json"),
        """
        {"workflow": {
          "specification": {"tasks": [
            {"id": "a", "name": "split"}, {"id": "d", "name": "join", "parents": ["b", "c"]},
            {"id": "b", "name": "fit_ID01", "parents": ["a"]},
            {"id": "c", "name": "fit_ID02", "parents": ["a", "b"]}]},
          "execution": {"tasks": [
            {"id": "a", "runtimeInSeconds": 1}, {"id": "b", "runtimeInSeconds": 2},
            {"id": "c", "runtimeInSeconds": 3}, {"id": "d", "runtimeInSeconds": 4}]}}}
        """);

    JsonNode report = traced(Launched.OPEN_MPI.example(2, "workflow w.json"), 4, 5);

    assertThat(report.get("templates").findValuesAsText("name"))
        .containsExactlyInAnyOrder("split", "fit", "join");
    assertThat(report.at("/span/tasks").findValuesAsText("id")).containsExactly("a", "b", "c", "d");
  }

  @ParameterizedTest
  @CsvSource({"OPEN_MPI, 4, fft, 80, 174", "MPICH, 3, dom, 30, 47"})
  void taskbenchPrintsAndTracesItsPatternsTotals(
      Launched launched, int ranks, String type, int tasks, int dependencies) throws IOException {
    traced(
        launched.example(ranks, "taskbench --steps 10 --width 8 --type " + type),
        tasks,
        dependencies);
  }

  @Test
  void jacobiGivesTheSameResultOnOneProcessAsOnSeveral() {
    String job = "jacobi --n 16 --tile 4 --check-every 20";
    Map<String, String> alone =
        Launched.values(Command.of(Launched.TASKLIGHT, "example", List.of(job.split(" "))));

    for (Command several :
        List.of(Launched.MPICH.example(2, job), Launched.WITHOUT_MPI.example(3, job))) {
      Map<String, String> printed = Launched.values(several);
      for (String name : List.of("tasks", "iterations", "residual", "error")) {
        assertThat(printed).containsEntry(name, alone.get(name));
      }
    }
  }

  private JsonNode traced(Command job, int tasks, int dependencies) throws IOException {
    assertThat(Launched.values(job.with("--profile=trace(dir=out)").in(directory)))
        .containsEntry("tasks", "" + tasks)
        .containsEntry("dependencies", "" + dependencies);
    JsonNode report = ProfiledJobs.json("report", directory.resolve("out"));
    assertThat(report.at("/tasks/count").asInt()).isEqualTo(tasks);
    assertThat(report.at("/tasks/dependencies").asInt()).isEqualTo(dependencies);
    return report;
  }
}
