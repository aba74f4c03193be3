package dev.tasklight.analysis.internal.diagnose;

import static dev.tasklight.analysis.internal.Runs.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.model.Finding;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.render.ReportText;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.SourceBits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the report says of tasks that stay open after their bodies, to wait for a stage. */
class AsyncFindingsTest {
  @TempDir Path directory;

  /**
   * One worker opens 4 requests in each wave of 40 ms. A body takes 1 ms, and its stage 39 ms. Each
   * request follows one of the wave before, as its input or because a limit held it.
   */
  private Report waves(int waves, boolean limited) throws IOException {
    return Runs.report(
        Runs.write(
            directory,
            1,
            1,
            run -> {
              int fetch = run.template("fetch");
              SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
              SyntheticThread worker = run.worker(0, 0);
              long[] open = new long[4];
              for (int i = 0; i < 4 * (waves + 1); i++) {
                long atNs = (i / 4 * 40 + i % 4) * MS;
                long before = i < 4 ? Sources.NONE : resume(worker, open[i % 4], atNs);
                if (i >= 4 * waves) {
                  continue;
                }
                if (limited && i >= 4) {
                  open[i % 4] = worker.taskBegin(fetch, i, atNs, before);
                  worker.limitWait(0, main.seed(fetch, -1, 0));
                  worker.end(atNs + MS);
                } else {
                  open[i % 4] = worker.task(fetch, i, atNs, atNs + MS, before);
                }
                if (i % 4 == 3) {
                  worker.idle(atNs + MS, atNs + 37 * MS);
                }
              }
            }));
  }

  private static long resume(SyntheticThread worker, long task, long timeNs) {
    long id = worker.newSource(SourceBits.FLUSH, true);
    worker.writer().awaited(timeNs, Sources.ordinal(id), task, timeNs, false);
    return id;
  }

  private static Finding finding(Report report, Kind kind) {
    return report.findings().stream().filter(each -> each.kind() == kind).findFirst().orElseThrow();
  }

  private static String text(Report report) {
    return ReportText.render(report, false).replaceAll("\\s+", " ");
  }

  @Test
  void aLimitCountsTheOpenTasksAndNotTheirBodies() throws IOException {
    assertThat(finding(waves(5, true), Kind.GATE).evidence()).contains("more than 4 of them open");
  }

  @Test
  void aLimitIsToBlameThoughTheNextTaskWaitedForAStage() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          int fetch = run.template("fetch");
          int use = run.template("use");
          SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
          SyntheticThread worker = run.worker(0, 0);
          long[] seeds = LongStream.range(0, 4).map(i -> main.seed(fetch, -1, 0)).toArray();
          long closed = Sources.NONE;
          for (int i = 0; i < 4; i++) { // Each flushes a value to use, late in its 100 ms.
            long atNs = i * 100 * MS;
            long open = worker.taskBegin(fetch, i, atNs, i == 0 ? seeds[0] : closed);
            if (i > 0) {
              worker.limitWait(0, seeds[i]);
            }
            worker.end(atNs + MS);
            worker.idle(atNs + MS, atNs + 80 * MS);
            long flushed = resume(worker, open, atNs + 80 * MS);
            worker.task(use, i, atNs + 80 * MS, atNs + 81 * MS, flushed);
            worker.idle(atNs + 81 * MS, atNs + 100 * MS);
            closed = resume(worker, flushed, atNs + 100 * MS);
          }
        });

    Finding first = Runs.report(directory).findings().get(0);
    assertThat(first.kind()).isEqualTo(Kind.GATE);
    assertThat(first.share()).isCloseTo(0.75, within(0.03));
  }

  @Test
  void aLoneWorkerIdlesForWaitsThoughTheLongestChainComputes() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          SyntheticThread worker = run.worker(0, 0);
          worker.task(run.template("solve"), 0, 0, 60 * MS, Sources.NONE);
          long open = worker.task(run.template("fetch"), 0, 60 * MS, 61 * MS, Sources.NONE);
          worker.idle(61 * MS, 100 * MS);
          resume(worker, open, 100 * MS);
        });

    Finding serial = finding(Runs.report(directory), Kind.SERIAL);
    assertThat(serial.template()).isEqualTo("fetch");
    assertThat(serial.text()).contains("wait for their stages, for 39.0 ms");
  }

  @Test
  void independentWaitsAreNoChain() throws IOException {
    Report report = waves(1, false);
    assertThat(finding(report, Kind.SERIAL).text()).contains("one such wait alone takes 39.0 ms");
    assertThat(text(report))
        .contains("4 asynchronous tasks waited for 156 ms in all", "39.0 ms 1 asynchronous wait")
        .doesNotContain("A chain of", "can keep");
  }

  @Test
  void waitsThatFollowEachOtherAreAChain() throws IOException {
    Report report = waves(20, false);
    assertThat(finding(report, Kind.SERIAL).text())
        .contains("20 of them wait for their stages one after another, for 780 ms");
    assertThat(text(report)).contains("It has 20 tasks: asynchronous waits 97.5%, fetch 2.5%");
  }
}
