package dev.tasklight.analysis.internal.diagnose;

import static dev.tasklight.analysis.internal.Runs.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.model.Finding;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Window;
import dev.tasklight.trace.internal.format.SourceBits;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Where a trace has seen only a part, a report must not take that for the whole. */
class PartialEvidenceTest extends MeasuredRuns {
  /** One task of a second, sampled every 10 ms. Its frames have no lines, like native ones. */
  private Report sampled(long blockedMs, int inSolve, int inRead) throws IOException {
    return report(
        1,
        1,
        run -> {
          run.rank(0).definitions().setup("sample_period", "" + 10 * MS);
          int work = run.template("work");
          SyntheticThread worker = run.worker(0, 0);
          SyntheticThread meter = run.rank(0).measurements();
          worker.task(work, 0, 0, 1000 * MS);
          for (int i = 0; i < inSolve + inRead; i++) {
            if (i < inSolve) {
              meter.stackAtLine((i + 1) * MS, worker, "App.solve", 7);
            } else {
              meter.stack((i + 1) * MS, worker, "", 0, "App.read");
            }
          }
          meter.taskTime(
              1000 * MS, work, 1, (1000 - blockedMs) * MS, 0, 0, blockedMs * MS, 0, 0, "");
        });
  }

  @Test
  void timeThatWasNotSampledGoesToNoMethod() throws IOException {
    assertThat(finding(sampled(0, 95, 0), Kind.HOT_METHOD).text()).contains("about 1.00 s");
    assertThat(finding(sampled(0, 40, 0), Kind.HOT_METHOD).text()).contains("at least 400 ms");
    assertThat(sampled(0, 25, 0).findings()).isEmpty();
  }

  @Test
  void aWaitInNativeCodeIsNotComputing() throws IOException {
    assertThat(finding(sampled(600, 40, 60), Kind.HOT_METHOD).text())
        .contains("about 400 ms in App.solve");
    assertThat(finding(sampled(0, 40, 60), Kind.HOT_METHOD).text())
        .contains("about 600 ms in App.read");
  }

  @Test
  void aWindowInsideATaskDoesNotGetItsAverages() throws IOException {
    assertThat(sampled(500, 0, 0).templates().get(0).cpuNs()).isEqualTo(500 * MS);

    Report late = Runs.report(directory.resolve("run0"), Window.between(600 * MS, Long.MAX_VALUE));
    assertThat(late.templates().get(0).totalNs()).isEqualTo(400 * MS);
    assertThat(late.templates().get(0).cpuNs()).isNull();
    assertThat(late.templates().get(0).allocatedBytes()).isNull();
  }

  @Test
  void waitingForAnUnrecordedProducerIsNoLackOfParallelism() throws IOException {
    Report report =
        report(
            1,
            2,
            run -> {
              int use = run.template("use");
              for (int i = 0; i < 2; i++) {
                SyntheticThread worker = run.worker(0, i);
                worker.task(use, i, 0, MS);
                worker.idle(MS, 100 * MS);
                long unrecorded = worker.newSource(SourceBits.FLUSH, false);
                worker.task(use, 2 + i, 100 * MS, 200 * MS, unrecorded);
              }
            });

    assertThat(report.findings()).extracting(Finding::kind).doesNotContain(Kind.SERIAL);
  }

  @Test
  void aPauseThatTheJvmRoundsToNothingIsCounted() throws IOException {
    Report report =
        report(
            1,
            1,
            run -> {
              run.worker(0, 0).task(run.template("work"), 0, 0, 100 * MS);
              run.rank(0).thread(ThreadRole.SYSTEM, "gc").gc(MS, MS).gc(5 * MS, 7 * MS);
            });

    assertThat(report.gc().pauses()).isEqualTo(2);
    assertThat(report.gc().totalNs()).isEqualTo(2 * MS);
  }
}
