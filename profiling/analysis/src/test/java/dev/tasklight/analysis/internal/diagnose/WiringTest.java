package dev.tasklight.analysis.internal.diagnose;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.Wiring;
import dev.tasklight.analysis.internal.render.ReportText;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.trace.ThreadRole;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WiringTest {
  @TempDir Path directory;

  @Test
  void whatNeverRanOrCarriedAnythingIsListed() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          int cell = run.template("cell");
          run.edge(cell, cell, 0);
          run.edge(cell, run.template("print"), 0);
          run.worker(0, 0).task(cell, 1, 10, 20, run.worker(0, 0).task(cell, 0, 0, 10));
        });
    Report report = Runs.report(directory);
    assertThat(report.wiring().unusedTemplates()).containsExactly("print");
    assertThat(report.wiring().unusedEdges()).containsExactly("cell -> print.in");
    assertThat(ReportText.render(report, false)).contains("print never ran.");
  }

  @Test
  void aKeyMayRunAgainOnlyInALaterEpoch() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          int sum = run.template("sum");
          SyntheticThread worker = run.worker(0, 0);
          worker.task(sum, 7, 0, 10);
          worker.task(sum, 8, 10, 20);
          worker.task(sum, 8, 20, 30);
          run.rank(0).thread(ThreadRole.USER, "main").fenceBegin(0, 0).end(40);
          worker.task(sum, 7, 50, 60);
        });
    assertThat(Runs.report(directory).wiring().rerunKeys())
        .containsExactly(new Wiring.RerunKeys("sum", 1, Map.of("i", 8L)));
  }
}
