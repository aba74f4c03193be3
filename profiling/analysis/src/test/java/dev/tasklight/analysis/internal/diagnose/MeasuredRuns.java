package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.model.Finding;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.render.ReportText;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Measurement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.io.TempDir;

/** Reports on made-up runs on two cores, whose traces have every kind of measurement. */
abstract class MeasuredRuns {
  @TempDir Path directory;
  private int runs;

  Report report(int ranks, int workers, Consumer<SyntheticTrace> story) throws IOException {
    return Runs.report(
        Runs.write(
            directory.resolve("run" + runs++),
            ranks,
            workers,
            run -> {
              run.measured(Measurement.Kind.values());
              for (int rank = 0; rank < ranks; rank++) {
                run.rank(rank).definitions().setup("cores", "2");
              }
              story.accept(run);
            }));
  }

  static Finding finding(Report report, Kind kind) {
    return report.findings().stream().filter(each -> each.kind() == kind).findFirst().orElseThrow();
  }

  static String text(Report report) {
    return ReportText.render(report, false).replaceAll("\\s+", " ");
  }
}
