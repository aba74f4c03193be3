package dev.tasklight.analysis.internal.diagnose;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.IdleCause.Cause;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.SourceBits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdleCausesTest {
  @TempDir Path directory;

  private List<IdleCause> causes(int ranks, int workers, Consumer<SyntheticTrace> story)
      throws IOException {
    Report report = Runs.report(Runs.write(directory, ranks, workers, story));
    assertThat(report.idleCauses().stream().mapToLong(IdleCause::ns).sum())
        .isEqualTo(report.workerTime().idleNs());
    return report.idleCauses();
  }

  @Test
  void aGapIsSplitBetweenTheProducerItsMessageAndTheWakeUp() throws IOException {
    assertThat(Runs.report(Runs.handOver(directory)).idleCauses())
        .containsExactlyInAnyOrder(
            new IdleCause(Cause.NO_WORK, null, null, 600),
            new IdleCause(Cause.PRODUCER, "a", 0, 200),
            new IdleCause(Cause.MESSAGE, "b", 0, 200),
            new IdleCause(Cause.WAKE_UP, null, null, 10));
  }

  @Test
  void aProducerThatQueuedBehindOtherWorkIsToldFromOneThatRan() throws IOException {
    List<IdleCause> causes =
        causes(
            2,
            1,
            run -> {
              int other = run.template("other");
              int needed = run.template("needed");
              SyntheticThread zero = run.worker(0, 0);
              long seed = zero.seed(needed, 0, 0);
              zero.task(other, 0, 0, 300);
              long producer = zero.task(needed, 0, 300, 400, seed);
              long value =
                  run.worker(1, 0).idle(0, 400).receive(zero.send(1, 400, 8, -1, producer), 400);
              run.worker(1, 0).task(other, 1, 400, 500, value);
            });
    assertThat(causes)
        .containsExactly(
            new IdleCause(Cause.PRODUCER_QUEUED, "needed", 0, 300),
            new IdleCause(Cause.PRODUCER, "needed", 0, 100));
  }

  @Test
  void aWorkerThatNeverRunsIsChargedToWhatItsRankWaitsFor() throws IOException {
    List<IdleCause> causes =
        causes(
            1,
            3,
            run -> {
              int t = run.template("t");
              run.worker(0, 0).task(t, 1, 100, 130, run.worker(0, 0).task(t, 0, 0, 100));
              run.worker(0, 1).idle(0, 130);
              run.worker(0, 2).idle(0, 130);
            });
    assertThat(causes)
        .containsExactly(
            new IdleCause(Cause.PRODUCER, "t", 0, 200),
            new IdleCause(Cause.NO_WORK, null, null, 60));
  }

  @Test
  void aGateIsBlamedOnlyOnceTheInputsAreThere() throws IOException {
    List<IdleCause> causes =
        causes(
            1,
            2,
            run -> {
              int t = run.template("t");
              long input = run.worker(0, 0).task(t, 0, 0, 100);
              SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
              long release = main.newSource(SourceBits.RELEASE, true);
              main.writer()
                  .release(400, Sources.ordinal(release), run.name("gate"), 1, Sources.NONE);
              run.worker(0, 1).idle(0, 400).taskBegin(t, 1, 400, release, input);
              run.worker(0, 1).end(500);
            });
    assertThat(causes)
        .containsExactly(
            new IdleCause(Cause.GATE, "t", null, 300), new IdleCause(Cause.PRODUCER, "t", 0, 100));
    assertThat(Runs.report(directory).criticalPath().gateNs()).isEqualTo(300);
  }

  @Test
  void aPauseOnTheProducersRankOrOnTheIdleOneTakesTheBlame() throws IOException {
    List<IdleCause> causes =
        causes(
            3,
            1,
            run -> {
              int t = run.template("t");
              run.rank(0).thread(ThreadRole.SYSTEM, "gc").gc(100, 400);
              run.rank(1).thread(ThreadRole.SYSTEM, "gc").gc(350, 450);
              run.rank(2).thread(ThreadRole.SYSTEM, "gc").gc(0, 1000);
              long producer = run.worker(0, 0).task(t, 0, 0, 1000);
              long value =
                  run.worker(1, 0)
                      .idle(0, 1000)
                      .receive(run.worker(0, 0).send(1, 1000, 8, -1, producer), 1000);
              run.worker(1, 0).task(t, 1, 1000, 1100, value);
            });
    assertThat(causes)
        .containsExactly(
            new IdleCause(Cause.PRODUCER, "t", 0, 650),
            new IdleCause(Cause.GC, null, 0, 250),
            new IdleCause(Cause.GC, null, 1, 100));
  }

  @Test
  void betweenEpochsComeNoWorkTheFenceAndSeeding() throws IOException {
    List<IdleCause> causes =
        causes(
            1,
            2,
            run -> {
              int t = run.template("t");
              SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
              run.worker(0, 0).task(t, 0, 0, 500, main.seed(t, 0, 0));
              long seed = main.fenceBegin(0, 1).end(520).seed(t, 0, 600);
              run.worker(0, 1).idle(0, 600).task(t, 1, 600, 700, seed);
            });
    assertThat(causes)
        .containsExactly(
            new IdleCause(Cause.NO_WORK, null, null, 500),
            new IdleCause(Cause.SEEDING, "t", null, 80),
            new IdleCause(Cause.FENCE, null, null, 20));
  }

  @Test
  void aWaitForAnUnrecordedTaskHasAnUnknownCause() throws IOException {
    List<IdleCause> causes =
        causes(
            1,
            1,
            run -> {
              int t = run.template("t");
              SyntheticThread worker = run.worker(0, 0);
              worker.task(t, 0, 0, 100);
              worker.idle(100, 300).task(t, 1, 300, 400, worker.newSource(SourceBits.TASK, false));
            });
    assertThat(causes).containsExactly(new IdleCause(Cause.UNKNOWN, null, null, 200));
    assertThat(Runs.report(directory).criticalPath().complete()).isFalse();
  }
}
