package dev.tasklight.analysis.internal.diagnose;

import static dev.tasklight.analysis.internal.Runs.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.metrics.BodyTimes;
import dev.tasklight.analysis.internal.metrics.ProcessTally;
import dev.tasklight.analysis.internal.metrics.WorkerClocks;
import dev.tasklight.analysis.internal.model.Finding;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.render.ReportText;
import dev.tasklight.analysis.internal.replay.WhatIf;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.Step;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.internal.format.SourceBits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs that look like one cause and have another, and figures that must agree with each other. */
class EvidenceTest extends MeasuredRuns {
  /** Each rank runs 100 keys in order, while its JIT never rests. */
  private Report underABusyJit(int ranks, LongUnaryOperator msOfKey) throws IOException {
    return report(
        ranks,
        1,
        run -> {
          int rows = run.template("rows");
          long[] endNs = new long[ranks];
          for (int key = 0; key < 100 * ranks; key++) {
            int rank = key / 100;
            run.worker(rank, 0)
                .task(rows, key, endNs[rank], endNs[rank] += msOfKey.applyAsLong(key) * MS);
          }
          for (int rank = 0; rank < ranks; rank++) {
            run.worker(rank, 0).idle(endNs[rank], endNs[0]);
            SyntheticThread sums = run.rank(rank).measurements();
            for (long atNs = 0; atNs < endNs[0]; atNs += 50 * MS) {
              sums.process(atNs, 0, 0, 0, 0, atNs);
            }
            sums.taskTime(endNs[0], rows, 100, endNs[rank], 0, 0, 0, 0, 0, "");
          }
        });
  }

  @Test
  void workThatFallsWithTheKeyIsNoWarmUp() throws IOException {
    assertThat(underABusyJit(1, key -> 100 - key).findings()).isEmpty();
    assertThat(underABusyJit(2, key -> 200 - key).findings())
        .extracting(Finding::kind)
        .containsExactly(Kind.IMBALANCE);
  }

  @Test
  void tasksThatLevelOffOnEveryRankAreWarmUp() throws IOException {
    assertThat(underABusyJit(2, key -> key % 100 < 20 ? 60 : 10).findings())
        .singleElement()
        .extracting(Finding::kind, Finding::share)
        .containsExactly(Kind.WARM_UP, 0.5);
  }

  @Test
  void noiseAmongLaterTasksIsNoTrend() throws IOException {
    long[] msOfFifth = {27, 6, 6, 7, 4};
    assertThat(underABusyJit(1, key -> msOfFifth[(int) key / 20]).findings())
        .extracting(Finding::kind)
        .containsExactly(Kind.WARM_UP);
  }

  @Test
  void whatTheJitDidDuringAnEarlierPauseIsNoEvidence() throws IOException {
    Report report =
        report(
            1,
            1,
            run -> {
              int t = run.template("t");
              long nowNs = 1000 * MS;
              for (int i = 0; i < 100; i++) {
                run.worker(0, 0).task(t, i, nowNs, nowNs += i < 10 ? 11 * MS : MS);
              }
              SyntheticThread sums = run.rank(0).measurements();
              sums.process(0, 0, 0, 0, 0, 0);
              sums.process(1010 * MS, 0, 0, 0, 0, 900 * MS);
              sums.process(nowNs, 0, 0, 0, 0, 900 * MS);
              sums.taskTime(nowNs, t, 100, 200 * MS, 0, 0, 0, 0, 0, "");
            });
    assertThat(report.findings()).isEmpty();
  }

  @Test
  void imbalanceSavesWhatWhatIfPredicts() throws IOException {
    Report report = underABusyJit(2, key -> 200 - key);
    try (Trace trace = Trace.open(directory.resolve("run0"))) {
      WhatIf.Prediction balanced =
          new WhatIf(null, null, Map.of(), null, null, false, true).predict(Selection.all(trace));
      assertThat(Math.round(finding(report, Kind.IMBALANCE).share() * report.wallNs()))
          .isEqualTo(balanced.measuredNs() - balanced.predictedNs());
    }
  }

  /** Of two ranks on two cores, one has all the work, beside a JIT that computes for so long. */
  @ParameterizedTest
  @CsvSource({"0, 500", "20, 490", "200, 400"})
  void imbalanceStatesTheSavingThatItsShareIs(long jitMs, long savedMs) throws IOException {
    Report report =
        report(
            2,
            1,
            run -> {
              int test = run.template("test");
              for (long i = 0; i < 100; i++) {
                run.worker(0, 0).task(test, i, 10 * i * MS, 10 * (i + 1) * MS);
              }
              run.worker(1, 0).idle(0, 1000 * MS);
              run.rank(0).definitions().setup("cpus", "0-1");
              run.rank(1).definitions().setup("cpus", "0-1");
              SyntheticThread sums = run.rank(0).measurements();
              sums.taskTime(1000 * MS, test, 100, 1000 * MS, 0, 0, 0, 0, 0, "");
              sums.otherThreads(0, 1000 * MS, "C* CompilerThre", jitMs * MS);
            });
    Finding uneven = finding(report, Kind.IMBALANCE);
    assertThat(Math.round(1000 * uneven.share())).isEqualTo(savedMs);
    assertThat(uneven.evidence()).contains("about " + savedMs + " ms shorter");
    assertThat(uneven.evidence().contains("to spare for them, it would be 50%"))
        .isEqualTo(jitMs == 200);
  }

  /** Of 99 ms in locks, the samples have so much at the template's own lock, and 2 ms elsewhere. */
  @ParameterizedTest
  @CsvSource({
    "90, time. Most of that is in a.B.post",
    "20, time. Some of that is in a.B.post",
    "1, time. This costs"
  })
  void aLockIsPlacedAsFarAsTheSamplesShowIt(long sampledMs, String words) throws IOException {
    Report report =
        report(
            1,
            2,
            run -> {
              int work = run.template("work");
              for (int i = 0; i < 20; i++) {
                run.worker(0, i % 2).task(work, i, i / 2 * 10 * MS, (i / 2 + 1) * 10 * MS);
              }
              SyntheticThread sums = run.rank(0).measurements();
              sums.stack(MS, run.worker(0, 0), "a.Loader", 2 * MS, "a.B.load");
              sums.stack(2 * MS, run.worker(0, 0), "[I", sampledMs * MS, "a.B.post");
              sums.taskTime(100 * MS, work, 20, 101 * MS, 0, 99 * MS, 0, 0, 0, "[I");
            });
    assertThat(text(report))
        .contains("a lock, an int[]:", words, "int[] a.B.post")
        .doesNotContain("[I");
  }

  @ParameterizedTest
  @CsvSource({
    "90000000, 5000000, use, use.in",
    "100, 5000000, deal, in deal",
    "100, 500, , does not explain"
  })
  void garbageIsBlamedOnWhatMadeMostOfIt(
      long copiedBytes, long taskBytes, String template, String words) throws IOException {
    Report report =
        report(
            1,
            1,
            run -> {
              int deal = run.template("deal");
              int use = run.template("use");
              run.worker(0, 0).task(deal, 0, 0, 100 * MS);
              run.rank(0).thread(ThreadRole.SYSTEM, "gc").gc(MS, 41 * MS);
              SyntheticThread sums = run.rank(0).measurements();
              sums.steps(100 * MS, Step.COPY, use, 0, 1, 1000, copiedBytes);
              sums.taskTime(100 * MS, deal, 1, 60 * MS, 0, 0, 0, 40 * MS, taskBytes, "");
            });
    assertThat(finding(report, Kind.GC).template()).isEqualTo(template);
    assertThat(finding(report, Kind.GC).evidence()).contains(words);
  }

  /** Both ranks have 100 ms of small tasks, and rank 0 has 100 ms more in so many pieces. */
  @ParameterizedTest
  @CsvSource({
    "1, false, SERIAL, a single task of extra keeps rank 0 busy for 100 ms",
    "20, true, SERIAL, a serial chain of extra keeps rank 0 busy for 100 ms",
    "20, false, IMBALANCE, rank 0 spends 100 ms in 20 tasks on extra"
  })
  void aKeymapIsAdvisedOnlyForWorkThatItCanSpread(
      int pieces, boolean chained, Kind kind, String words) throws IOException {
    Report report =
        report(
            2,
            1,
            run -> {
              int extra = run.template("extra");
              int small = run.template("small");
              long last = Sources.NONE;
              long eachNs = 100 * MS / pieces;
              for (int i = 0; i < pieces; i++) {
                long task = run.worker(0, 0).task(extra, i, i * eachNs, (i + 1) * eachNs, last);
                last = chained ? task : last;
              }
              for (long i = 0; i < 100; i++) {
                run.worker(0, 0).task(small, 2 * i, (100 + i) * MS, (101 + i) * MS);
                run.worker(1, 0).task(small, 2 * i + 1, i * MS, (i + 1) * MS);
              }
              run.worker(1, 0).idle(100 * MS, 200 * MS);
              run.rank(0).measurements().backlog(MS, extra, pieces, 0, 50_000_000, 0);
            });
    assertThat(report.findings())
        .extracting(Finding::kind, Finding::share)
        .containsExactly(tuple(kind, 0.25));
    assertThat(finding(report, kind).text()).contains(words);
    assertThat(finding(report, kind).evidence().contains("grew to 20 tasks, holding 50.0 MB"))
        .isEqualTo(kind == Kind.IMBALANCE);
  }

  @ParameterizedTest
  @CsvSource({"STUCK, 20, line 20", "FAILURE, 20, and 14 more", "STUCK, 100, and 36 more"})
  void aNoteIsWholeOrSaysThatItWasCut(NoteKind kind, int lines, String end) throws IOException {
    String note =
        IntStream.rangeClosed(1, lines)
            .mapToObj(i -> "line " + i)
            .collect(Collectors.joining("\n"));
    Report report = report(1, 1, run -> run.rank(0).definitions().note(MS, kind, note));
    assertThat(text(report)).contains(end);
    assertThat(ReportText.render(report, true)).contains("line " + lines);
  }

  @Test
  void aSavingThatShortensTheTasksSaysSo() throws IOException {
    Report report =
        report(
            1,
            1,
            run -> {
              int relax = run.template("relax");
              SyntheticThread worker = run.worker(0, 0);
              for (long i = 0; i < 10; i++) {
                worker.taskBegin(relax, i, 10 * i * MS, Sources.NONE);
                worker.slowStep(10 * i * MS, (10 * i + 9) * MS, Step.COPY, relax, 0, 1000);
                worker.end((10 * i + 10) * MS);
              }
            });
    assertThat(finding(report, Kind.COPY).evidence())
        .contains("about 10.0 ms instead of 100 ms", "Of the tasks' 100 ms, 90.0 ms went to steps");
  }

  @Test
  void aLimitIsToldFromAGate() throws IOException {
    Report report =
        report(
            1,
            2,
            run -> {
              int deflate = run.template("deflate");
              SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
              SyntheticThread worker = run.worker(0, 0);
              long last = worker.task(deflate, 0, 0, MS, main.seed(deflate, -1, 0));
              for (long i = 1; i < 20; i++) {
                long seed = main.seed(deflate, -1, 0);
                long task = worker.taskBegin(deflate, i, i * MS, last);
                worker.limitWait(0, seed);
                worker.end((i + 1) * MS);
                last = task;
              }
              run.worker(0, 1).idle(0, 20 * MS);
            });
    assertThat(finding(report, Kind.GATE).text()).startsWith("A limit holds tasks of deflate");
    assertThat(finding(report, Kind.GATE).evidence()).contains("more than 1 of them");
  }

  @Test
  void aGateIsToldFromALimit() throws IOException {
    Report report =
        report(
            1,
            1,
            run -> {
              int t = run.template("t");
              long input = run.worker(0, 0).task(t, 0, 0, MS);
              SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
              long release = main.newSource(SourceBits.RELEASE, true);
              main.writer()
                  .release(9 * MS, Sources.ordinal(release), run.name("gate"), 1, Sources.NONE);
              run.worker(0, 0).idle(MS, 9 * MS).taskBegin(t, 1, 9 * MS, release, input);
              run.worker(0, 0).end(10 * MS);
            });
    assertThat(finding(report, Kind.GATE).text()).startsWith("A gate holds tasks of t");
  }

  @Test
  void idleTimeNamesTheCollectiveThatTheProgramWasIn() throws IOException {
    Report report =
        report(
            2,
            1,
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
                  main.collective(atNs + MS, atNs + 10 * MS, "allGather", i, 8);
                }
              }
            });
    assertThat(text(report))
        .contains("For 162 ms of their time without a task, the program was in allGather.")
        .contains("so it can overlap others");
  }

  /** Rank 1 leaves each call of 8 ms 4 ms after rank 0, which then waits for it at the fence. */
  @Test
  void aCollectiveCostsWhatItDelaysItsLastRank() throws IOException {
    Report report =
        report(
            2,
            1,
            run -> {
              int work = run.template("work");
              for (int rank = 0; rank < 2; rank++) {
                SyntheticThread main = run.rank(rank).thread(ThreadRole.USER, "main");
                long idleSinceNs = 0;
                for (long i = 0; i < 10; i++) {
                  long atNs = i == 0 ? 0 : (18 * i - 4 + 4 * rank) * MS;
                  long fencedNs = (18 * i + 10) * MS;
                  run.worker(rank, 0).idle(idleSinceNs, atNs);
                  idleSinceNs = atNs + 10 * MS;
                  run.worker(rank, 0)
                      .task(work, 2 * i + rank, atNs, idleSinceNs, main.seed(work, -1, atNs));
                  main.fenceBegin(i, atNs).end(fencedNs);
                  main.collective(
                      fencedNs, fencedNs + (4 + 4 * rank) * MS, "allReduce", i, 1 << 20);
                }
              }
            });
    assertThat(finding(report, Kind.COLLECTIVE).share()).isEqualTo(72.0 / 172);
  }

  /** Where workers idle, even a small fix may shorten the path that they wait for. */
  @Test
  void aFixIsReplayedOnlyIfItCouldSaveATenthOfTheRun() throws IOException {
    assertThat(mayGain(Runs.lockStep(directory.resolve("a"), 100, 0, MS), 9 * MS)).isFalse();
    assertThat(mayGain(directory.resolve("a"), 11 * MS)).isTrue();
    assertThat(mayGain(Runs.longTaskLast(directory.resolve("b")), 1)).isTrue();
  }

  private static boolean mayGain(Path run, long workerNs) throws IOException {
    try (Trace trace = Trace.open(run);
        Reporter reporter = new Reporter(Selection.all(trace));
        Scratch scratch = new Scratch();
        Diagnosis diagnosis =
            new Diagnosis(
                reporter.report(),
                reporter.graph(),
                new BodyTimes(trace),
                new ProcessTally(trace),
                new WorkerClocks(Selection.all(trace), scratch).idle())) {
      return diagnosis.mayGain(workerNs);
    }
  }
}
