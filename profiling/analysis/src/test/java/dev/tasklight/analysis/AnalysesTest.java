package dev.tasklight.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.export.ExportDriver;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalysesTest {
  @TempDir Path directory;

  @Test
  void anAnalysisThatRunsOutOfMemoryNamesTheRemedy() {
    Path run = Runs.handOver(directory);
    Analyses analyses = new Analyses(new WindowRequest(null, null, null, null, null), line -> {});
    Analyses.Analysis<Void> greedy =
        selection -> {
          throw new OutOfMemoryError();
        };

    assertThatThrownBy(() -> analyses.analyse(run, greedy))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContainingAll("out of memory", "window", "-Xmx");
  }

  @ParameterizedTest
  @CsvSource({"HATCHET, 1", "DOT, 1", "PERFETTO, 2", "PAJE, 2", "CSV, 2"})
  void anExportReadsTheTraceOnceForTheGraphAndOnceForTheTimelineAtMost(
      ExportFormat format, int reads) throws IOException {
    List<Long> begins = new ArrayList<>();
    TraceVisitor observer =
        new TraceVisitor() {
          @Override
          public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
            begins.add(timeNs);
          }
        };

    try (Trace trace = Trace.open(Runs.handOver(directory.resolve("run")))) {
      Selection selection = new Selection(trace, Window.ALL, observer);
      ExportDriver.export(format.exporter(false), selection, directory.resolve("out"));
    }

    assertThat(begins).hasSize(4 * reads);
  }
}
