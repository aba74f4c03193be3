package dev.tasklight.analysis.internal.diagnose;

import static dev.tasklight.analysis.internal.Runs.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tasklight.analysis.internal.compare.Diff;
import dev.tasklight.analysis.internal.compare.Differ;
import dev.tasklight.analysis.internal.compare.RunFigures;
import dev.tasklight.analysis.internal.model.Finding;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.render.DiffText;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.ThreadRole;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs whose workers waited for a core: who is blamed, and what that may not hide. */
class CoreWaitsTest extends MeasuredRuns {
  private Report starved(long cpuMs, long starvedMs) throws IOException {
    return starved(cpuMs, starvedMs, starvedMs, 0, "", 0);
  }

  /** One worker runs 100 tasks, and waits for a core inside each and after it. */
  private Report starved(
      long cpuMs, long insideMs, long afterMs, long othersMs, String rival, long rivalMs)
      throws IOException {
    return report(
        1,
        1,
        run -> {
          int work = run.template("work");
          long stepNs = (cpuMs + insideMs + afterMs) * MS;
          for (long i = 0; i < 100; i++) {
            run.worker(0, 0).task(work, i, i * stepNs, (i + 1) * stepNs - afterMs * MS);
          }
          SyntheticThread sums = run.rank(0).measurements();
          sums.process(0, 0, 0, 0, 0, 0);
          sums.process(99 * stepNs, 0, 0, 0, (100 * cpuMs + othersMs) * MS, 900 * MS);
          sums.taskTime(
              99 * stepNs, work, 100, 100 * cpuMs * MS, 100 * insideMs * MS, 0, 0, 0, 0, "");
          sums.coreWait(99 * stepNs, 99 * afterMs * MS, 0);
          if (rivalMs > 0) {
            sums.otherThreads(0, 99 * stepNs, rival, rivalMs * MS);
          }
        });
  }

  @ParameterizedTest
  @CsvSource({
    "200, ForkJoinPool.co, 190, 190 ms in threads named 'ForkJoinPool.co', parallel stream",
    "200, tasklight-*-wor, 190, 190 ms in threads named, threaded BLAS",
    "200, C* CompilerThre, 190, 190 ms in the JIT, Leave the JIT a core",
    "200, G* Conc#*, 190, 190 ms in the collector, Leave the collector a core",
    "200, C* CompilerThre, 20, 20.0 ms in the JIT, does not show which",
    "200, '', 0, computed for 200 ms., does not show which",
    "20, C* CompilerThre, 20, 20.0 ms in the JIT, other processes"
  })
  void aWaitForACoreIsBlamedOnlyOnThreadsThatWereSeenToHaveIt(
      long othersMs, String rival, long rivalMs, String evidence, String advice)
      throws IOException {
    Finding starved = finding(starved(1, 1, 1, othersMs, rival, rivalMs), Kind.STARVED);
    assertThat(starved.evidence()).contains(evidence);
    assertThat(starved.advice()).contains(advice);
  }

  @Test
  void aWaitForACoreBetweenTasksIsInTheFigureThatIsPrinted() throws IOException {
    assertThat(text(starved(1, 0, 3, 0, "", 0)))
        .contains("297 ms in all, or 74.8% of their time", "costs about 75%");
  }

  /** Each task is followed by 2 ms without a core, and then by 7 ms in which the worker sleeps. */
  @Test
  void aWaitForACoreCostsNoMoreThanItTook() throws IOException {
    Report report =
        report(
            1,
            1,
            run -> {
              int work = run.template("work");
              for (long i = 0; i < 100; i++) {
                run.worker(0, 0).task(work, i, 10 * i * MS, (10 * i + 1) * MS);
                run.worker(0, 0).idle((10 * i + 3) * MS, (10 * i + 10) * MS);
              }
              run.rank(0).measurements().taskTime(991 * MS, work, 100, 100 * MS, 0, 0, 0, 0, 0, "");
              run.rank(0).measurements().coreWait(991 * MS, 198 * MS, 0);
            });
    assertThat(finding(report, Kind.STARVED).share()).isEqualTo(198.0 / 991);
  }

  /** One task of 400 ms, and then four that each compute for 200 ms. */
  @ParameterizedTest
  @CsvSource({"2, 0.25", "1, 0"})
  void aSerialPhaseCostsTheCoresThatItLeavesFree(int cores, double share) throws IOException {
    long endNs = (400 + 800 / cores) * MS;
    Report report =
        report(
            1,
            4,
            run -> {
              run.rank(0).definitions().setup("cpus", "0-" + (cores - 1));
              int load = run.template("load");
              int solve = run.template("solve");
              long loaded = run.worker(0, 0).task(load, 0, 0, 400 * MS);
              for (int i = 0; i < 4; i++) {
                run.worker(0, i).idle(i == 0 ? 400 * MS : 0, 400 * MS);
                run.worker(0, i).task(solve, i, 400 * MS, endNs, loaded);
              }
              SyntheticThread sums = run.rank(0).measurements();
              sums.taskTime(endNs, load, 1, 400 * MS, 0, 0, 0, 0, 0, "");
              sums.taskTime(endNs, solve, 4, 800 * MS, 4 * endNs - 2400 * MS, 0, 0, 0, 0, "");
            });
    assertThat(finding(report, Kind.STARVED).text()).contains("4 workers on " + cores + " core");
    assertThat(
            report.findings().stream()
                .filter(each -> each.kind() == Kind.SERIAL)
                .mapToDouble(Finding::share)
                .sum())
        .isEqualTo(share);
  }

  @Test
  void aChainOnABusyHostIsStillSerial() throws IOException {
    Report report =
        report(
            1,
            2,
            run -> {
              int step = run.template("step");
              long last = Sources.NONE;
              for (long i = 0; i < 100; i++) {
                last = run.worker(0, 0).task(step, i, 10 * i * MS, (10 * i + 10) * MS, last);
              }
              run.worker(0, 1).idle(0, 1000 * MS);
              run.rank(0)
                  .measurements()
                  .taskTime(1000 * MS, step, 100, 100 * MS, 900 * MS, 0, 0, 0, 0, "");
            });
    assertThat(report.findings())
        .extracting(Finding::kind, each -> Math.round(100 * each.share()))
        .containsExactly(tuple(Kind.STARVED, 90L), tuple(Kind.SERIAL, 50L));
  }

  /** A chain of 1 s on two workers and two cores, beside a JIT that computes for so long. */
  @ParameterizedTest
  @CsvSource({"0, 50", "200, 40", "1000, 25"})
  void aSavingLeavesTheJitItsPartOfTheIdleCore(long jitMs, long percent) throws IOException {
    Report report =
        report(
            1,
            2,
            run -> {
              run.rank(0).definitions().setup("cpus", "0-1");
              int load = run.template("load");
              run.worker(0, 0).task(load, 0, 0, 1000 * MS);
              run.worker(0, 1).idle(0, 1000 * MS);
              SyntheticThread sums = run.rank(0).measurements();
              sums.taskTime(1000 * MS, load, 1, 1000 * MS, 0, 0, 0, 0, 0, "");
              sums.otherThreads(0, 1000 * MS, "C* CompilerThre", jitMs * MS);
            });
    Finding serial = finding(report, Kind.SERIAL);
    assertThat(Math.round(100 * serial.share())).isEqualTo(percent);
    assertThat(serial.evidence().contains("background threads")).isEqualTo(jitMs > 0);
  }

  /** The worker has a core for 40% of the time, and one method has 60% of the samples. */
  @Test
  void aWaitForACoreDoesNotHideAHotMethod() throws IOException {
    Report report =
        report(
            1,
            1,
            run -> {
              int parse = run.template("parse");
              SyntheticThread sums = run.rank(0).measurements();
              for (long i = 0; i < 100; i++) {
                run.worker(0, 0).task(parse, i, i * MS, (i + 1) * MS);
                sums.stack(i * MS + 1, run.worker(0, 0), "", 0, i < 60 ? "a.B.match" : "a.B.rest");
              }
              sums.taskTime(100 * MS, parse, 100, 40 * MS, 60 * MS, 0, 0, 0, 0, "");
            });
    Finding hot = finding(report, Kind.HOT_METHOD);
    assertThat(hot.share()).isEqualTo(0.6);
    assertThat(hot.text()).contains("24.0 ms in a.B.match");
    assertThat(hot.evidence()).contains("36.0 ms of those tasks' wait for a core");
  }

  /** Each request takes 1 ms, is made 2 ms after the last, and waits 7 ms for the worker. */
  @Test
  void aWorkerWithoutACoreToWakeOnLosesItsWaitForTheSeedToo() throws IOException {
    Report report =
        report(
            1,
            1,
            run -> {
              int serve = run.template("serve");
              SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
              for (long i = 1; i <= 100; i++) {
                long seed = main.seed(serve, -1, (10 * i - 7) * MS);
                run.worker(0, 0).idle((10 * i - 9) * MS, 10 * i * MS);
                run.worker(0, 0).task(serve, i, 10 * i * MS, (10 * i + 1) * MS, seed);
              }
              run.rank(0).measurements().coreWait(1001 * MS, 0, 891 * MS);
            });
    assertThat(report.findings().get(0))
        .extracting(Finding::kind, Finding::share)
        .containsExactly(Kind.WAKE_UP, 891.0 / 991);
  }

  /**
   * Both workers have a core for half of the time. One runs a task of 200 ms, the other 10 of 8.
   */
  @Test
  void aWaitForACoreDoesNotHideAStraggler() throws IOException {
    Report report =
        report(
            1,
            2,
            run -> {
              int cell = run.template("cell");
              run.worker(0, 0).task(cell, 20, 0, 200 * MS);
              for (long i = 0; i < 10; i++) {
                run.worker(0, 1).task(cell, i, 8 * i * MS, 8 * (i + 1) * MS);
              }
              run.worker(0, 1).idle(80 * MS, 200 * MS);
              run.rank(0)
                  .measurements()
                  .taskTime(200 * MS, cell, 11, 140 * MS, 140 * MS, 0, 0, 0, 0, "");
            });
    assertThat(report.findings())
        .extracting(Finding::kind)
        .containsExactlyInAnyOrder(Kind.STARVED, Kind.STRAGGLER);
  }

  /** Tasks of 30 us are 1 us apart, and after each the worker waits 15 us for a core. */
  @Test
  void aWaitForACoreBetweenShortTasksDoesNotMakeThemTooSmall() throws IOException {
    Report report =
        report(
            1,
            1,
            run -> {
              int work = run.template("work");
              for (long i = 0; i < 1000; i++) {
                run.worker(0, 0).task(work, i, 46_000 * i, 46_000 * i + 30_000);
              }
              run.rank(0).measurements().taskTime(45 * MS, work, 1000, 30 * MS, 0, 0, 0, 0, 0, "");
              run.rank(0).measurements().coreWait(45 * MS, 999 * 15_000, 0);
            });
    assertThat(report.findings()).extracting(Finding::kind).containsExactly(Kind.STARVED);
  }

  @Test
  void anOrderThatDoesNotFollowTheCostsIsExplained() throws IOException {
    Report report =
        report(
            1,
            1,
            run -> {
              int work = run.template("work");
              long nowNs = 0;
              for (int i = 0; i < 100; i++) {
                run.worker(0, 0).task(work, i, nowNs, nowNs += (i < 20 ? 6 : 1) * MS);
              }
              SyntheticThread sums = run.rank(0).measurements();
              sums.process(0, 0, 0, 0, 0, 0);
              sums.process(nowNs, 0, 0, 0, nowNs, nowNs);
              sums.otherThreads(0, nowNs, "C* CompilerThre", 120 * MS);
              sums.taskTime(nowNs, work, 100, 80 * MS, 120 * MS, 0, 0, 0, 0, "");
            });
    assertThat(report.findings())
        .extracting(Finding::kind, Finding::share)
        .containsExactly(tuple(Kind.WARM_UP, 0.5), tuple(Kind.STARVED, 0.6));
    assertThat(text(report)).contains("comes later than its cost suggests");
    assertThat(text(starved(1, 1))).doesNotContain("comes later");
  }

  private static Diff diff(Report before, Report after) {
    return Differ.of(List.of(new RunFigures(before)), List.of(new RunFigures(after)));
  }

  @Test
  void diffBlamesNeitherTemplateNorRuntimeForAWaitForACore() throws IOException {
    Diff diff = diff(starved(1, 0), starved(1, 1));
    assertThat(diff.changes())
        .filteredOn(Diff.Change::significant)
        .singleElement()
        .extracting(Diff.Change::what, Diff.Change::afterNs)
        .containsExactly("overhead no core", 199 * MS);
    assertThat(DiffText.render(diff, false)).doesNotContain("% to ", "interval");
  }

  @Test
  void diffBlamesTheTemplateIfItsWaitForACoreGrewWithItsWork() throws IOException {
    assertThat(diff(starved(1, 1), starved(3, 3)).changes())
        .filteredOn(Diff.Change::significant)
        .extracting(Diff.Change::what)
        .containsExactly("template work");
  }
}
