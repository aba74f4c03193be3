package dev.tasklight.analysis.internal.diagnose;

import static dev.tasklight.analysis.internal.Runs.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.model.Finding;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.trace.ThreadRole;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FindingsTest {
  @TempDir Path directory;

  private Finding only(Kind kind, double share) throws IOException {
    List<Finding> findings = Runs.report(directory).findings();
    assertThat(findings).extracting(Finding::kind).containsExactly(kind);
    assertThat(findings.get(0).share()).isCloseTo(share, within(0.01));
    return findings.get(0);
  }

  @Test
  void aBalancedRunHasNone() throws IOException {
    assertThat(Runs.report(Runs.lockStep(directory, 50, 10_000, MS, MS, MS)).findings()).isEmpty();
  }

  @Test
  void aSlowRankIsImbalanceThoughTheSpanRunsThroughIt() throws IOException {
    Runs.lockStep(directory, 50, 0, MS, 3 * MS);
    assertThat(only(Kind.IMBALANCE, 1.0 / 3).advice()).contains("longer on rank 1");
  }

  @Test
  void anUnevenKeymapIsImbalance() throws IOException {
    Runs.chainThenFan(directory, 1, 160, 40);
    assertThat(only(Kind.IMBALANCE, 60.0 / 161).advice()).contains("keymap");
  }

  @Test
  void aRankWithoutTheTemplateSpendsNoneOnIt() throws IOException {
    Runs.chainThenFan(directory, 1, 160, 0);
    assertThat(only(Kind.IMBALANCE, 80.0 / 161).text()).endsWith("on work, and rank 1 none.");
  }

  @Test
  void aSerialPhaseIsNotImbalanceThoughOneRankRunsIt() throws IOException {
    Runs.chainThenFan(directory, 120, 40, 40);
    assertThat(only(Kind.SERIAL, 60.0 / 160).text()).contains("121 tasks", "prepare");
  }

  @Test
  void aSlowLinkNamesItsEdge() throws IOException {
    Runs.lockStep(directory, 100, MS, MS, MS);
    assertThat(only(Kind.COMMUNICATION, 0.5).text()).contains("step -> step.in", "1.00 ms");
  }

  @Test
  void anEdgeIsNotBlamedForTheWaitOfATemplateWithALikeName() throws IOException {
    Runs.write(
        directory,
        2,
        1,
        run -> {
          int source = run.template("source");
          int solve = run.template("solve");
          int log = run.template("solve.log");
          SyntheticThread zero = run.worker(0, 0);
          SyntheticThread one = run.worker(1, 0);
          long first = zero.task(source, 0, 0, MS);
          var needed = zero.send(1, MS, 10_000, run.edge(source, solve, 0), first);
          var hidden = zero.send(1, MS, 10_000, run.edge(source, log, 0), first);
          zero.idle(MS, 21 * MS);
          one.task(solve, 0, 10 * MS, 20 * MS, one.idle(0, 10 * MS).receive(needed, 10 * MS));
          one.task(log, 0, 20 * MS, 21 * MS, one.receive(hidden, 20 * MS));
        });
    assertThat(Runs.report(directory).findings())
        .filteredOn(finding -> finding.kind() == Kind.COMMUNICATION)
        .singleElement()
        .satisfies(finding -> assertThat(finding.text()).contains("source -> solve.in"));
  }

  @Test
  void tinyTasksAreFound() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          int t = run.template("t");
          LongStream.range(0, 1000)
              .forEach(i -> run.worker(0, 0).task(t, i, 200 * i, 200 * i + 50));
        });
    assertThat(only(Kind.SMALL_TASKS, 0.75).text()).contains("50 ns");
  }

  @Test
  void tinyTasksAreQuotedWithTheirOwnMean() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          int tiny = run.template("tiny");
          int large = run.template("large");
          LongStream.range(0, 1000)
              .forEach(i -> run.worker(0, 0).task(tiny, i, 200 * i, 200 * i + 50));
          run.worker(0, 0).task(large, 0, 200_000, 300_000);
        });
    assertThat(only(Kind.SMALL_TASKS, 0.5).text()).contains("those of tiny take 50 ns");
  }

  @Test
  void aStormOfCollectionsIsFound() throws IOException {
    Runs.write(
        directory,
        1,
        1,
        run -> {
          int t = run.template("t");
          SyntheticThread gc = run.rank(0).thread(ThreadRole.SYSTEM, "gc");
          for (long i = 0; i < 10; i++) {
            run.worker(0, 0).task(t, i, 10 * i * MS, (10 * i + 10) * MS);
            gc.gc((10 * i + 1) * MS, (10 * i + 5) * MS);
          }
        });
    assertThat(only(Kind.GC, 0.4).text()).contains("10 pauses took 40.0 ms");
  }

  @Test
  void aLongTaskThatStartsLastIsOrder() throws IOException {
    Runs.longTaskLast(directory);
    Finding first = Runs.report(directory).findings().get(0);
    assertThat(first.kind()).isEqualTo(Kind.ORDER);
    assertThat(first.share()).isCloseTo(1.0 / 3, within(0.01));
    assertThat(first.text()).contains("work(i=20)");
  }

  @Test
  void aLongTaskThatStartsFirstIsAStragglerAndNoImbalance() throws IOException {
    Runs.write(
        directory,
        2,
        1,
        run -> {
          int work = run.template("work");
          run.worker(0, 0).task(work, 50, 0, 90 * MS);
          for (int i = 0; i < 10; i++) {
            run.worker(0, 0).task(work, i, (90 + i) * MS, (91 + i) * MS);
            run.worker(1, 0).task(work, 10 + i, i * MS, (i + 1) * MS);
          }
          run.worker(1, 0).idle(10 * MS, 100 * MS);
        });
    assertThat(only(Kind.STRAGGLER, 0.89).text()).contains("work(i=50) on rank 0");
  }

  @Test
  void aChainOfSmallTasksIsSerialAndItsGapsAreRouting() throws IOException {
    Runs.write(
        directory,
        1,
        2,
        run -> {
          int hop = run.template("hop");
          long last = run.worker(0, 0).task(hop, 0, 0, 50);
          for (long i = 1; i < 1000; i++) {
            last = run.worker(0, 0).task(hop, i, 200 * i, 200 * i + 50, last);
          }
          run.worker(0, 1).idle(0, 200_000);
        });
    Report report = Runs.report(directory);
    assertThat(report.findings())
        .extracting(Finding::kind)
        .containsExactly(Kind.SERIAL, Kind.SMALL_TASKS);
    assertThat(report.criticalPath().routingNs()).isEqualTo(999 * 150);
  }

  @Test
  void workOnTheUsersThreadBetweenFencesIsSeeding() throws IOException {
    Runs.epochs(directory, 10 * MS, 10 * MS, 10 * MS, 10 * MS);
    only(Kind.SEEDING, 158.0 / 220);
  }
}
