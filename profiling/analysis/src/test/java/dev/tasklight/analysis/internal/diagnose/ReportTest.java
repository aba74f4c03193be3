package dev.tasklight.analysis.internal.diagnose;

import static dev.tasklight.analysis.internal.Runs.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.model.CounterStats;
import dev.tasklight.analysis.internal.model.CriticalPath;
import dev.tasklight.analysis.internal.model.Distribution;
import dev.tasklight.analysis.internal.model.LongestPath;
import dev.tasklight.analysis.internal.model.Messages;
import dev.tasklight.analysis.internal.model.RegionStats;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.RuntimeStep;
import dev.tasklight.analysis.internal.model.TaskRef;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.analysis.internal.model.Wait;
import dev.tasklight.analysis.internal.render.ReportText;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.Window;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @TempDir Path directory;

  @Test
  void countsTasksDependenciesAndMessages() throws IOException {
    Report report = Runs.report(Runs.handOver(directory));
    assertThat(report.wallNs()).isEqualTo(900);
    assertThat(report.tasks()).isEqualTo(new Report.TaskTotals(4, 750, 4));
    assertThat(report.templates())
        .extracting("name", "count", "totalNs")
        .containsExactly(tuple("b", 2L, 470L), tuple("a", 2L, 280L));
    assertThat(report.messages().matrix()).isDeepEqualTo(new long[][] {{0, 1}, {0, 0}});
    assertThat(report.messages().edges())
        .extracting("edge", "bytes", "latency.maxNs")
        .containsExactly(tuple("a -> b.in", 1000L, 190L));
    assertThat(report.messages().sizes()).containsExactly(new Messages.SizeClass(1024, 1));
    assertThat(report.messages().hidden()).isZero();
    assertThat(report.balance().ratio()).isEqualTo(375.0 / 470);
    assertThat(report.caveats()).singleElement().asString().contains("did not measure");
    assertThat(report.lastActivity()).isEmpty();
  }

  @Test
  void aWindowBeforeTheFirstTaskSaysWhereTimesCountFrom() throws IOException {
    Path run = Runs.handOver(directory);
    assertThat(Runs.report(run, Window.between(0, 50)).caveats())
        .anyMatch(caveat -> caveat.contains("not from the first task"));
    assertThat(Runs.report(run, Window.between(0, 400)).caveats())
        .noneMatch(caveat -> caveat.contains("no task"));
  }

  @Test
  void theSpanIsTheLongestChainByTaskTime() throws IOException {
    LongestPath span = Runs.report(Runs.handOver(directory)).span();
    assertThat(span.lengthNs()).isEqualTo(670);
    assertThat(span.complete()).isTrue();
    assertThat(span.tasks())
        .map(TaskRef::describe)
        .containsExactly("a(i=0) on rank 0", "b(i=0) on rank 1", "b(i=1) on rank 1");
  }

  @Test
  void theCriticalPathAccountsForTheWholeWallTime() throws IOException {
    CriticalPath path = Runs.report(Runs.handOver(directory)).criticalPath();
    assertThat(path.steps())
        .extracting("kind", "beginNs", "ns")
        .containsExactly(
            tuple(Wait.COMPUTE, 100L, 200L),
            tuple(Wait.TRANSFER, 300L, 200L),
            tuple(Wait.QUEUE, 500L, 30L),
            tuple(Wait.COMPUTE, 530L, 270L),
            tuple(Wait.COMPUTE, 800L, 200L));
    assertThat(List.of(path.lengthNs(), path.computeNs(), path.queueNs(), path.transferNs()))
        .containsExactly(900L, 670L, 30L, 200L);
    assertThat(path.complete()).isTrue();
  }

  @Test
  void spanAndCriticalPathRunOnThroughFences() throws IOException {
    Report report = Runs.report(Runs.epochs(directory, 10 * MS, 5 * MS, 7 * MS, 9 * MS));
    assertThat(report.span().lengthNs()).isEqualTo(51 * MS);
    assertThat(report.criticalPath().computeNs()).isEqualTo(51 * MS);
    assertThat(report.criticalPath().seedingNs()).isEqualTo(168 * MS);
    assertThat(report.epochs().list())
        .extracting("epoch", "ns")
        .containsExactly(tuple(0L, 15 * MS), tuple(1L, 17 * MS), tuple(2L, 19 * MS));
    assertThat(report.epochs().spreadNs()).isEqualTo(2 * MS);
  }

  @Test
  void aMessageThatTravelsWhileItsReceiverComputesIsHidden() throws IOException {
    Runs.write(
        directory,
        2,
        1,
        run -> {
          int t = run.template("t");
          SyntheticThread.Message value =
              run.worker(0, 0).send(1, 100, 8, -1, run.worker(0, 0).task(t, 0, 0, 100));
          run.worker(0, 0).send(MessageKind.WAVE, 1, 101, 24, -1, Sources.NONE);
          run.worker(1, 0).task(t, 1, 0, 400);
          run.worker(1, 0)
              .task(t, 2, 500, 600, run.worker(1, 0).idle(400, 500).receive(value, 500));
        });
    Messages messages = Runs.report(directory).messages();
    assertThat(messages.hidden()).isEqualTo(0.75);
    assertThat(messages.sent()).isEqualTo(1);
    assertThat(messages.control())
        .containsExactly(new Messages.ControlTraffic(MessageKind.WAVE, 1, 24));
  }

  @Test
  void percentilesDelaysAndOutliersDescribeATemplate() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          int t = run.template("t");
          long last = Sources.NONE;
          long nowNs = 0;
          for (int i = 1; i <= 100; i++) {
            last = run.worker(0, 0).task(t, i, nowNs + 7, nowNs += 7 + (i == 40 ? 5000 : i), last);
          }
        });
    TemplateStats stats = Runs.report(directory).templates().get(0);
    assertThat(stats.duration()).isEqualTo(new Distribution(100, 10_010, 1, 51, 91, 100, 5000));
    assertThat(stats.delay().p50Ns()).isEqualTo(7);
    assertThat(stats.outliers()).extracting(TaskRef::key).containsExactly(Map.of("i", 40L));
  }

  @Test
  void regionsLoopsAndCountersAreAddedUp() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          int kernel = run.region("kernel", TracedRegion.Kind.REGION);
          int loop = run.region("step", TracedRegion.Kind.LOOP);
          SyntheticThread worker = run.worker(0, 0);
          worker.taskBegin(run.template("t"), 0, 10, Sources.NONE);
          worker
              .regionBegin(kernel, 20)
              .end(50)
              .writer()
              .counterDelta(run.counter("flops", "flop"), 64);
          worker.end(60).task(run.template("bare"), 0, 60, 70);
          SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
          main.iterationBegin(loop, 0, 0)
              .regionBegin(kernel, 10)
              .end(30)
              .end(100)
              .iterationBegin(loop, 1, 100)
              .end(300);
          int heap = run.counter("heap", "B");
          main.writer().sample(301, heap, 9);
          main.writer().sample(302, heap, 4);
        });
    Report report = Runs.report(directory);
    assertThat(report.regions())
        .extracting("path", "calls", "inclusiveNs", "exclusiveNs")
        .containsExactly(
            tuple("step", 2L, 300L, 280L),
            tuple("step/kernel", 1L, 20L, 20L),
            tuple("t", 1L, 50L, 20L),
            tuple("t/kernel", 1L, 30L, 30L));
    assertThat(report.loops())
        .extracting("name", "slowestIteration", "duration.totalNs")
        .containsExactly(tuple("step", 1L, 300L));
    assertThat(report.counters())
        .containsExactly(
            new CounterStats("flops", "flop", BigInteger.valueOf(64), 0, 0, 0, 0, 0),
            new CounterStats("heap", "B", BigInteger.ZERO, 2, 4, 9, 4, 0));
    assertThat(ReportText.render(report, false))
        .containsPattern("flops in t +64 flop +1.28 Gflop/s");
  }

  @Test
  void aProgramWithOnlyRegionsStillHasAWallTime() throws IOException {
    Runs.write(
        directory,
        1,
        0,
        run ->
            run.rank(0)
                .thread(ThreadRole.USER, "main")
                .regionBegin(run.region("copy", TracedRegion.Kind.REGION), 40)
                .end(100));
    Report report = Runs.report(directory);
    assertThat(report.wallNs()).isEqualTo(60);
    assertThat(ReportText.render(report, false)).contains("copy").doesNotContain("Findings");
  }

  @Test
  void aKilledJobSaysWhatEachRankWasDoing() throws IOException {
    Runs.write(
        directory,
        2,
        1,
        run -> {
          int t = run.template("solve");
          run.worker(0, 0).taskBegin(t, 8, 100, Sources.NONE, run.worker(0, 0).task(t, 7, 0, 100));
          run.rank(0).dieAt(500);
          run.rank(1).thread(ThreadRole.USER, "main").fenceBegin(3, 10);
          run.rank(1).dieAt(600);
        });
    Report report = Runs.report(directory);
    assertThat(report.lastActivity().get(0).running())
        .containsExactly(new TaskRef("solve", Map.of("i", 8L), 0, 100, 400));
    assertThat(ReportText.render(report, false))
        .contains(
            "ranks 0-1 was never closed",
            "running   solve(i=8), since 100 ns",
            "finished  solve(i=7)",
            "main: fence of graph, epoch 3");
  }

  @Test
  void namesCannotFakeLinesAndNumbersIgnoreTheLocale() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> run.worker(0, 0).task(run.template("a\nFindings\u001b[2J"), 0, 0, 1_500_000));
    Locale usual = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      assertThat(ReportText.render(Runs.report(directory), true))
          .contains("a\\nFindings\\x1b[2J", "1.50 ms", "100.0%")
          .doesNotContain("\u001b");
    } finally {
      Locale.setDefault(usual);
    }
  }

  @Test
  void aRegionIsKeptApartFromATemplateOfItsName() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          run.worker(0, 0).task(run.template("solve"), 0, 10, 20);
          run.rank(0)
              .thread(ThreadRole.USER, "main")
              .regionBegin(run.region("solve", TracedRegion.Kind.REGION), 30)
              .end(100);
        });
    assertThat(Runs.report(directory).regions())
        .extracting("path", "template", "calls", "inclusiveNs")
        .containsExactly(tuple("solve", false, 1L, 70L));
  }

  @Test
  void aProgramWithOnlyRegionsHasItsCollectionsCounted() throws IOException {
    Runs.write(
        directory,
        1,
        0,
        run -> {
          run.rank(0)
              .thread(ThreadRole.USER, "main")
              .regionBegin(run.region("copy", TracedRegion.Kind.REGION), 40)
              .end(100);
          run.rank(0).thread(ThreadRole.SYSTEM, "system").gc(50, 70);
        });
    assertThat(Runs.report(directory).gc()).isEqualTo(new Report.GcTotals(1, 20, 20, 0));
  }

  @Test
  void warningsThatAreLeftOutAreCountedAndCancellingIsNone() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          run.rank(0).definitions().note(0, NoteKind.CANCEL, "converged");
          for (int i = 0; i < 12; i++) {
            run.rank(0).definitions().note(i, NoteKind.WARNING, "misuse " + i);
          }
        });
    assertThat(ReportText.render(Runs.report(directory), false))
        .contains("misuse 9", "and 2 more")
        .doesNotContain("converged");
  }

  @Test
  void aDeadRankIsListedBeforeThoseWhoseTasksItsDeathInterrupted() throws IOException {
    Runs.write(
        directory,
        2,
        1,
        run -> {
          run.worker(0, 0).taskBegin(run.template("t"), 0, 10, Sources.NONE);
          run.worker(0, 0).writer().end(90, true);
          run.rank(1).dieAt(50);
        });
    assertThat(ReportText.render(Runs.report(directory), false))
        .containsSubsequence("doing last", "rank 1  cut off", "rank 0  closed", "failed   t(i=0)");
  }

  @Test
  void theDelayIncludesTheTimeThatALimitHeldInvokedTasks() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          int work = run.template("work");
          SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
          long cause = main.seed(work, -1, 0);
          main.seed(work, -1, 0);
          main.seed(work, -1, 0);
          for (int i = 0; i < 3; i++) {
            cause = run.worker(0, 0).taskBegin(work, i, 100L * i, cause);
            run.worker(0, 0).end(100L * i + 100);
          }
        });
    assertThat(Runs.report(directory).templates().get(0).delay().totalNs()).isEqualTo(100 + 200);
  }

  @Test
  void aRankThatNeverEnteredARegionCountsAsZero() throws IOException {
    Runs.write(
        directory,
        2,
        1,
        run ->
            run.worker(1, 0)
                .regionBegin(run.region("inner", TracedRegion.Kind.REGION), 0)
                .end(400));
    RegionStats inner = Runs.report(directory).regions().get(0);
    assertThat(List.of(inner.minRankNs(), inner.maxRankNs())).containsExactly(0L, 400L);
  }

  @Test
  void countersKeepTinyHugeAndUndefinedValues() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          SyntheticThread worker = run.worker(0, 0);
          int flops = run.counter("flops", "flop");
          int work = run.template("work");
          for (int i = 0; i < 2; i++) {
            worker.taskBegin(work, i, 10L * i, Sources.NONE);
            worker.writer().counterDelta(flops, 8_000_000_000_000_000_000L);
            worker.end(10L * i + 10);
          }
          worker.writer().sample(30, run.counter("residual", ""), 3.5e-9);
          worker.writer().sample(30, run.counter("diverged", ""), Double.NaN);
        });
    assertThat(ReportText.render(Runs.report(directory), false))
        .contains("16.0 Eflop", "3.5e-9", "diverged was NaN or infinite in 1 sample");
  }

  @Test
  void aRegionHasTheCountersOfThoseInsideItAndTheirRates() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          int bytes = run.counter("moved", "B");
          SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
          main.regionBegin(run.region("round", TracedRegion.Kind.REGION), 0)
              .writer()
              .regionCounter(100, bytes, 400);
          main.regionBegin(run.region("triad", TracedRegion.Kind.REGION), 100)
              .writer()
              .regionCounter(200, bytes, 1200);
          main.end(200).end(400);
        });
    assertThat(ReportText.render(Runs.report(directory), false))
        .containsPattern("moved in round +1.60 kB +4.00 GB/s")
        .containsPattern("moved in round/triad +1.20 kB +12.0 GB/s");
  }

  @Test
  void whatDetailRecordsIsListed() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          int use = run.template("use");
          run.worker(0, 0).task(use, 0, 0, 10);
          run.worker(0, 0).writer().detail(10, 40, Detail.SET_INPUT, use, 1);
        });
    assertThat(Runs.report(directory).runtimeSteps())
        .containsExactly(new RuntimeStep("set_input", "use", null, 1, 30, 0));
  }
}
