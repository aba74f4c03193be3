package dev.tasklight.analysis.internal.diagnose;

import static dev.tasklight.analysis.internal.Runs.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.model.CollectiveStats;
import dev.tasklight.analysis.internal.model.Finding;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.Wiring;
import dev.tasklight.analysis.internal.render.ReportText;
import dev.tasklight.analysis.internal.replay.WhatIf;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.Step;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Findings and predictions that rest on what a trace measured inside and between tasks. */
class MeasuredFindingsTest {
  @TempDir Path directory;

  private void write(int ranks, int workers, int cores, Consumer<SyntheticTrace> story) {
    Runs.write(
        directory,
        ranks,
        workers,
        run -> {
          run.measured(Measurement.Kind.values());
          for (int rank = 0; rank < ranks; rank++) {
            run.rank(rank).definitions().setup("cores", "" + cores);
            run.rank(rank).definitions().setup("cpus", "0-" + (cores - 1));
            run.rank(rank).definitions().setup("max_heap", "1000000");
          }
          story.accept(run);
        });
  }

  /** Four workers each run ten tasks of 40 ms, whose time divides as given. */
  private void fourBusyWorkers(int cores, long cpuMs, long starvedMs, long lockMs, long blockedMs) {
    write(
        1,
        4,
        cores,
        run -> {
          int work = run.template("work");
          for (int i = 0; i < 40; i++) {
            run.worker(0, i % 4).task(work, i, i / 4 * 40 * MS, (i / 4 + 1) * 40 * MS);
          }
          run.rank(0)
              .measurements()
              .taskTime(
                  400 * MS,
                  work,
                  40,
                  40 * cpuMs * MS,
                  40 * starvedMs * MS,
                  40 * lockMs * MS,
                  40 * blockedMs * MS,
                  0,
                  0,
                  lockMs > 0 ? "a.Ledger" : "");
        });
  }

  /** One worker computes all the time, and its samples are spread evenly over some methods. */
  private void sampledOver(int methods) {
    write(
        1,
        1,
        1,
        run -> {
          int work = run.template("work");
          for (int i = 0; i < 100; i++) {
            run.worker(0, 0).task(work, i, i * MS, (i + 1) * MS);
            run.rank(0)
                .measurements()
                .stack(
                    i * MS + 1,
                    run.worker(0, 0),
                    "",
                    0,
                    "a.B.body",
                    "a.B.part" + i % methods,
                    "java.lang.String.matches");
          }
          run.rank(0).measurements().taskTime(100 * MS, work, 100, 100 * MS, 0, 0, 0, 0, 0, "");
        });
  }

  @Test
  void aHotMethodIsTheProgramsInnermost() throws IOException {
    sampledOver(2);
    assertThat(only(Kind.HOT_METHOD, 0.5).text())
        .contains("work", "a.B.part0", "java.lang.String.matches");
  }

  @Test
  void evenlySpreadSamplesShowNoHotMethod() throws IOException {
    sampledOver(4);
    assertThat(Runs.report(directory).findings()).isEmpty();
  }

  private Finding only(Kind kind, double share) throws IOException {
    List<Finding> findings = Runs.report(directory).findings();
    assertThat(findings).extracting(Finding::kind).containsExactly(kind);
    assertThat(findings.get(0).share()).isCloseTo(share, within(0.02));
    return findings.get(0);
  }

  private double speedUp(int workers, Integer cores) throws IOException {
    try (Trace trace = Trace.open(directory)) {
      WhatIf.Prediction prediction =
          new WhatIf(workers, cores, Map.of(), null, null, false, false)
              .predict(Selection.all(trace));
      return (double) prediction.measuredNs() / prediction.predictedNs();
    }
  }

  @Test
  void aLockIsNamedAndMoreWorkersDoNotHelp() throws IOException {
    fourBusyWorkers(8, 10, 0, 30, 0);
    assertThat(only(Kind.LOCK, 0.75).text()).contains("work", "a.Ledger");
    assertThat(speedUp(8, null)).isEqualTo(1);
  }

  @Test
  void aLockAmidMuchComputingMayCostMoreThanWasSeen() throws IOException {
    fourBusyWorkers(8, 32, 0, 8, 0);
    assertThat(only(Kind.LOCK, 0.2).evidence()).contains("Spinning counts as computing");
  }

  @Test
  void removingALockSavesNoMoreThanTheCoresAllow() throws IOException {
    fourBusyWorkers(2, 10, 0, 30, 0);
    only(Kind.LOCK, 0.5);
  }

  @Test
  void workersThatShareOneCoreAreStarvedAndOnlyCoresHelp() throws IOException {
    fourBusyWorkers(1, 10, 30, 0, 0);
    assertThat(only(Kind.STARVED, 0.75).text()).contains("4 workers on 1 core");
    assertThat(List.of(speedUp(1, null), speedUp(8, null), speedUp(4, 4)))
        .containsExactly(1.0, 1.0, 4.0);
  }

  @Test
  void aPredictionStopsAtTheCores() throws IOException {
    fourBusyWorkers(4, 40, 0, 0, 0);
    assertThat(Runs.report(directory).findings()).isEmpty();
    assertThat(List.of(speedUp(8, null), speedUp(8, 8))).containsExactly(1.0, 2.0);
  }

  @Test
  void sleepingWhileOthersAreReadyIsBlocked() throws IOException {
    fourBusyWorkers(4, 4, 0, 0, 36);
    assertThat(only(Kind.BLOCKED, 0.81).template()).isEqualTo("work");
  }

  @Test
  void aSleepThatMayBeUnderALockCountsOnlyOnceThatIsMended() throws IOException {
    fourBusyWorkers(8, 1, 0, 30, 9);
    List<Finding> findings = Runs.report(directory).findings();

    assertThat(findings).extracting(Finding::kind).containsExactly(Kind.LOCK, Kind.BLOCKED);
    assertThat(findings.get(1).share()).isCloseTo(0.21, within(0.02));
    assertThat(findings.get(1).advice()).startsWith("If they hold the lock meanwhile");
  }

  @Test
  void sleepingWithNothingElseToDoIsNot() throws IOException {
    write(
        1,
        1,
        1,
        run -> {
          int poll = run.template("poll");
          run.worker(0, 0)
              .task(poll, 1, 50 * MS, 100 * MS, run.worker(0, 0).task(poll, 0, 0, 50 * MS));
          run.rank(0).measurements().taskTime(100 * MS, poll, 2, 0, 0, 0, 100 * MS, 0, 0, "");
        });
    assertThat(Runs.report(directory).findings()).isEmpty();
  }

  /** A chain of 1 ms tasks with a step of 9 ms after each, beside an idle worker. */
  private void chainWithSteps(Step step, long bytes) {
    write(
        1,
        2,
        2,
        run -> {
          int hop = run.template("hop");
          SyntheticThread worker = run.worker(0, 0);
          long last = worker.task(hop, 0, 0, MS);
          for (long i = 1; i <= 50; i++) {
            worker.slowStep((10 * i - 9) * MS, 10 * i * MS, step, hop, 0, bytes);
            last = worker.task(hop, i, 10 * i * MS, (10 * i + 1) * MS, last);
          }
          run.worker(0, 1).idle(0, 501 * MS);
        });
  }

  @ParameterizedTest
  @CsvSource({
    "FOLD, 0, CALLBACK, fold of hop.in",
    "DECODE, 8, CALLBACK, decode of hop.in",
    "DECODE, 9000000, COPY, 450 MB",
    "COPY, 9000000, COPY, copy hop.in"
  })
  void aSlowStepIsFoundAndItsSymptomsAreNot(Step step, long bytes, Kind kind, String words)
      throws IOException {
    chainWithSteps(step, bytes);
    Finding finding = only(kind, 0.9);
    assertThat(finding.text()).contains(words);
    assertThat(finding.input()).isEqualTo("in");
  }

  private void slowStart(long compileNs) {
    write(
        1,
        1,
        1,
        run -> {
          int t = run.template("t");
          long nowNs = 0;
          for (int i = 0; i < 100; i++) {
            run.worker(0, 0).task(t, i, nowNs, nowNs += i < 10 ? 11 * MS : MS);
          }
          SyntheticThread sums = run.rank(0).measurements();
          sums.process(0, 0, 0, 0, 0, 500 * MS);
          sums.process(120 * MS, 0, 0, 0, 0, 500 * MS + compileNs);
          sums.taskTime(nowNs, t, 100, nowNs, 0, 0, 0, 0, 0, "");
        });
  }

  @Test
  void slowEarlyTasksAreWarmUpIfTheJitCompiled() throws IOException {
    slowStart(90 * MS);
    only(Kind.WARM_UP, 0.5);
  }

  @Test
  void slowEarlyTasksAreNoFindingIfItDidNot() throws IOException {
    slowStart(5 * MS);
    assertThat(Runs.report(directory).findings()).isEmpty();
  }

  @Test
  void oneLongFirstTaskIsNoWarmUpThoughTheJitCompiledAtFirst() throws IOException {
    write(
        1,
        2,
        2,
        run -> {
          int t = run.template("t");
          run.worker(0, 0).task(t, 0, 0, 100 * MS);
          for (long i = 0; i < 100; i++) {
            run.worker(0, 1).task(t, i + 1, i * MS, (i + 1) * MS);
          }
          SyntheticThread sums = run.rank(0).measurements();
          sums.process(0, 0, 0, 0, 0, 0);
          sums.process(20 * MS, 0, 0, 0, 0, 20 * MS);
          sums.process(100 * MS, 0, 0, 0, 0, 20 * MS);
          sums.taskTime(100 * MS, t, 101, 200 * MS, 0, 0, 0, 0, 0, "");
        });

    assertThat(Runs.report(directory).findings()).isEmpty();
  }

  @Test
  void aLateRankIsNamedAndIsNotSeeding() throws IOException {
    write(
        2,
        1,
        2,
        run -> {
          int work = run.template("work");
          for (int rank = 0; rank < 2; rank++) {
            SyntheticThread main = run.rank(rank).thread(ThreadRole.USER, "main");
            for (long i = 0; i < 10; i++) {
              long atNs = 10 * i * MS;
              run.worker(rank, 0)
                  .task(work, 2 * i + rank, atNs, atNs + MS, main.seed(work, -1, atNs));
              run.worker(rank, 0).idle(atNs + MS, atNs + 10 * MS);
              main.fenceBegin(i, atNs).end(atNs + MS);
              main.collective(atNs + (rank == 0 ? 1 : 10) * MS, atNs + 10 * MS, "allReduce", i, 8);
            }
          }
        });
    assertThat(only(Kind.COLLECTIVE, 0.89).text())
        .contains("Rank 1 comes late", "10 calls of allReduce");
    assertThat(Runs.report(directory).collectives())
        .contains(new CollectiveStats("allReduce", 10, 160, 90 * MS, 1, 90 * MS, 2 * 81 * MS));
  }

  @Test
  void aBacklogIsNamedAndDroppedSendsAreListed() throws IOException {
    write(
        1,
        1,
        1,
        run -> {
          int use = run.template("use");
          run.worker(0, 0).task(use, 0, 0, MS);
          SyntheticThread sums = run.rank(0).measurements();
          sums.backlog(10, use, 60, 2, 600_000, 0);
          sums.backlog(20, use, 0, 0, 0, -1);
          sums.droppedSends(20, use, "use.loose", 3);
        });
    assertThat(only(Kind.BACKLOG, 0.6).text()).contains("use", "'in'", "600 kB");
    Report report = Runs.report(directory);
    assertThat(report.templates().get(0).peakReady()).isEqualTo(60);
    assertThat(report.wiring().droppedSends())
        .containsExactly(new Wiring.DroppedSends("use.loose", 3));
  }

  @Test
  void aBacklogIsPrintedThoughNoTaskEverRan() throws IOException {
    write(
        1,
        1,
        1,
        run -> run.rank(0).measurements().backlog(10, run.template("use"), 0, 6, 600_000, 0));
    assertThat(ReportText.render(Runs.report(directory), false)).contains("Tasks of use pile up");
  }

  /** One worker runs 100 tasks of 1 ms, with a gap of 1 ms after each. */
  private void gapsBetweenTasks(long starvedMs, long compileMs) {
    write(
        1,
        1,
        1,
        run -> {
          int work = run.template("work");
          for (long i = 0; i < 100; i++) {
            run.worker(0, 0).task(work, i, 2 * i * MS, (2 * i + 1) * MS);
          }
          SyntheticThread sums = run.rank(0).measurements();
          sums.process(0, 0, 0, 0, 0, 0);
          sums.process(199 * MS, 0, 0, 0, 0, compileMs * MS);
          sums.taskTime(199 * MS, work, 100, 100 * MS, 0, 0, 0, 0, 0, "");
          sums.coreWait(199 * MS, starvedMs * MS, 0);
        });
  }

  @Test
  void gapsOnACoreAreTheRuntimesAndNameTheTemplateBefore() throws IOException {
    gapsBetweenTasks(0, 0);

    Finding gaps = only(Kind.RUNTIME, 0.5);
    assertThat(gaps.template()).isEqualTo("work");
    assertThat(gaps.advice()).startsWith("The sends are too few to explain that");
  }

  @Test
  void gapsThatACompilingJitCanExplainAreNoFinding() throws IOException {
    gapsBetweenTasks(0, 90);

    assertThat(Runs.report(directory).findings()).isEmpty();
  }

  @Test
  void gapsWithoutACoreAreNot() throws IOException {
    gapsBetweenTasks(99, 0);

    only(Kind.STARVED, 0.5);
  }

  @Test
  void workersThatQueueBehindAFoldArePartOfItsCost() throws IOException {
    write(
        1,
        2,
        2,
        run -> {
          int map = run.template("map");
          for (long i = 0; i < 100; i++) {
            long beginNs = i < 2 ? 0 : 9 * (i - 1) * MS + MS;
            SyntheticThread worker = run.worker(0, (int) (i % 2));
            worker.task(map, i, beginNs, beginNs + MS);
            worker.slowStep((9 * i + 1) * MS, (9 * i + 10) * MS, Step.FOLD, map, 0, 0);
          }
        });

    only(Kind.CALLBACK, 0.94);
  }

  /** Rank 0 makes a value in 1 ms, and is then held for 9 ms while rank 1 uses it. */
  @Test
  void aSenderThatFlowControlHoldsIsTheBacklogOfItsReceiver() throws IOException {
    write(
        2,
        1,
        2,
        run -> {
          int read = run.template("read");
          int use = run.template("use");
          int edge = run.edge(read, use, 0);
          SyntheticThread zero = run.worker(0, 0);
          SyntheticThread one = run.worker(1, 0).idle(0, MS);
          long last = Sources.NONE;
          for (long i = 0; i < 20; i++) {
            long sentNs = (10 * i + 1) * MS;
            last = zero.task(read, i, sentNs - MS, sentNs, last);
            var value = zero.send(1, sentNs, 1000, edge, last);
            zero.idle(sentNs, sentNs + 9 * MS).creditWait(sentNs, sentNs + 9 * MS, 1);
            one.task(use, i, sentNs, sentNs + 10 * MS, one.receive(value, sentNs));
          }
          run.rank(1).measurements().backlog(50 * MS, use, 1, 0, 1000, 0);
        });

    Report report = Runs.report(directory);
    assertThat(report.idleCauses().get(0))
        .isEqualTo(new IdleCause(IdleCause.Cause.FLOW_CONTROL, null, 1, 19 * 9 * MS));
    assertThat(report.findings().get(0))
        .extracting(Finding::kind, Finding::template, Finding::rank)
        .containsExactly(Kind.BACKLOG, "use", 1);
    assertThat(report.findings()).extracting(Finding::kind).doesNotContain(Kind.WAKE_UP);
    try (Trace trace = Trace.open(directory)) {
      WhatIf faster = new WhatIf(null, null, Map.of("use", 2.0), null, null, false, false);
      assertThat(faster.predict(Selection.all(trace)).predictedNs()).isEqualTo(101 * MS);
    }
  }

  @Test
  void aTraceWithoutMeasurementsSaysSo() throws IOException {
    Report report = Runs.report(Runs.handOver(directory));
    assertThat(report.caveats()).anyMatch(caveat -> caveat.contains("did not measure CPU time"));
    assertThat(report.templates())
        .allMatch(template -> template.cpuNs() == null && template.peakBytes() == null);
  }
}
