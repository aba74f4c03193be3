package dev.tasklight.analysis.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerTimeTest {
  @TempDir Path directory;

  private WorkerTime time(int workers, Consumer<SyntheticTrace> story) throws IOException {
    return Runs.report(Runs.write(directory, 1, workers, story)).workerTime();
  }

  @Test
  void allTimeFromTheFirstTaskToTheLastIsAccountedFor() throws IOException {
    assertThat(Runs.report(Runs.handOver(directory)).workerTime())
        .isEqualTo(new WorkerTime(1800, 750, 20, 20, 1010, 0));
  }

  @Test
  void idleTimeAfterTheLastTaskIsLeftOut() throws IOException {
    WorkerTime time =
        time(
            2,
            run -> {
              run.worker(0, 0).task(run.template("t"), 0, 100, 200);
              run.worker(0, 0).idle(210, 900);
              run.worker(0, 1).idle(0, 150).idle(160, 500).idle(600, 900);
            });
    assertThat(time).isEqualTo(new WorkerTime(200, 100, 10, 0, 90, 0));
  }

  @Test
  void aPauseIsUnrecordedOutsideOpenSpansAndUntilTheThreadResumes() throws IOException {
    WorkerTime time =
        time(
            1,
            run -> {
              int t = run.template("t");
              run.rank(0).thread(ThreadRole.SYSTEM, "system").pause(50, 300).pause(600, 700);
              run.worker(0, 0).task(t, 0, 0, 100);
              run.worker(0, 0).writer().resumed(400);
              run.worker(0, 0).task(t, 1, 410, 500);
              run.worker(0, 0).task(t, 2, 720, 1000);
            });
    assertThat(time).isEqualTo(new WorkerTime(1000, 470, 10 + 100 + 20, 0, 0, 300 + 100));
  }

  @Test
  void whatAFailingDiskDroppedIsUnrecorded() throws IOException {
    WorkerTime time =
        time(
            1,
            run -> {
              int t = run.template("t");
              run.worker(0, 0).task(t, 0, 0, 100);
              run.rank(0)
                  .definitions()
                  .gap(new TracedRank.Gap(TracedRank.Gap.Cause.DISK_FAILURE, 110, 880, 40));
              run.worker(0, 0).task(t, 1, 900, 1000);
            });
    assertThat(time).isEqualTo(new WorkerTime(1000, 200, 30, 0, 0, 770));
  }

  @Test
  void theTimeOfFilteredTasksIsNotBlamedOnTheRuntime() throws IOException {
    WorkerTime time =
        time(
            1,
            run -> {
              int t = run.template("t");
              run.template("tiny", List.of(), List.of(), true);
              run.worker(0, 0).task(t, 0, 0, 100);
              run.worker(0, 0).task(t, 1, 900, 1000);
            });
    assertThat(time).isEqualTo(new WorkerTime(1000, 200, 0, 0, 0, 800));
  }

  @Test
  void aWindowClipsWhatCrossesItsEdges() throws IOException {
    Report report = Runs.report(Runs.handOver(directory), Window.between(200, 600));
    assertThat(report.workerTime()).isEqualTo(new WorkerTime(800, 250, 20, 20, 510, 0));
    assertThat(report.span().complete()).isFalse();
  }
}
