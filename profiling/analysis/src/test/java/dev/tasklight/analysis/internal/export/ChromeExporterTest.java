package dev.tasklight.analysis.internal.export;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChromeExporterTest {
  @TempDir Path directory;

  private List<JsonNode> export(Window window, String category, String phases) throws IOException {
    Path output = directory.resolve("out.json");
    try (Trace trace = Trace.open(directory.resolve("run"))) {
      ExportDriver.export(new ChromeExporter(), new Selection(trace, window), output);
    }
    return new ObjectMapper()
        .readTree(output.toFile())
        .path("traceEvents")
        .valueStream()
        .filter(
            event ->
                event.path("cat").asText().equals(category)
                    && phases.contains(event.path("ph").asText()))
        .toList();
  }

  @Test
  void eachTaskIsASliceAndEachMessageAnArrow() throws IOException {
    Runs.handOver(directory.resolve("run"));
    assertThat(export(Window.ALL, "task", "X"))
        .map(
            task ->
                task.path("name").asText()
                    + task.path("args")
                    + " "
                    + task.path("pid")
                    + " "
                    + task.path("ts")
                    + "+"
                    + task.path("dur"))
        .containsExactly(
            "a{\"i\":0} 0 0.1+0.2",
            "a{\"i\":1} 0 0.32+0.08",
            "b{\"i\":0} 1 0.53+0.27",
            "b{\"i\":1} 1 0.8+0.2");
    List<JsonNode> arrow = export(Window.ALL, "message", "sf");
    assertThat(arrow)
        .map(end -> end.path("ph").asText() + end.path("pid") + " " + end.path("ts"))
        .containsExactly("s0 0.31", "f1 0.5");
    assertThat(arrow.get(0).path("id")).isEqualTo(arrow.get(1).path("id"));
  }

  @Test
  void aMessageThatTheWindowCutsLeavesNoDanglingArrow() throws IOException {
    Runs.handOver(directory.resolve("run"));
    assertThat(export(Window.between(0, 400), "message", "sfX"))
        .map(event -> event.path("name").asText())
        .containsExactly("send");
  }
}
