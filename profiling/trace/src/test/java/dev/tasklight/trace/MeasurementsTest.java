package dev.tasklight.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Measurement.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MeasurementsTest {
  @TempDir Path directory;

  @Test
  void everyMeasurementIsReadAsItWasWritten() throws IOException {
    long seed;
    try (SyntheticTrace run = new SyntheticTrace(directory, 1, 1)) {
      int work = run.template("work");
      SyntheticThread worker = run.worker(0, 0);
      seed = worker.seed(work, -1, 5);
      worker.taskBegin(work, 0, 30, Sources.NONE);
      worker.limitWait(10, seed);
      worker.end(40).slowStep(41, 50, Step.FOLD, work, 0, 8);
      worker.collective(52, 60, "barrier", 3, 17);
      SyntheticThread sums = run.rank(0).measurements();
      sums.taskTime(70, work, 1, 2, 3, 4, 5, 6, 7, "Ledger");
      sums.steps(70, Step.KEYMAP, work, -1, 100, 200, 0);
      sums.droppedSends(70, work, "rest", 9);
      sums.backlog(70, work, 1, 2, 3, 0);
      sums.process(70, 1, 2, 3, 4, 5);
      sums.otherThreads(20, 70, "pool-*", 6);
    }
    try (Trace trace = Trace.open(directory)) {
      List<Measurement> read = new ArrayList<>();
      trace.read(
          new TraceVisitor() {
            @Override
            public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
              read.add(measurement);
            }
          });
      TracedTemplate work = trace.templates().get(0);
      assertThat(read)
          .containsExactly(
              new Measurement.LimitWait(20, seed),
              new Measurement.Steps(Step.FOLD, work, 0, 1, 9, 8, true),
              new Measurement.Collective("barrier", 3, 8, 17),
              new Measurement.TaskTime(work, 1, 2, 3, 4, 5, 6, 7, "Ledger"),
              new Measurement.Steps(Step.KEYMAP, work, -1, 100, 200, 0, false),
              new Measurement.DroppedSends(work, "rest", 9),
              new Measurement.Backlog(work, 1, 2, 3, 0),
              new Measurement.ProcessUse(1, 2, 3, 4, 5),
              new Measurement.OtherThreads("pool-*", 6, 50));
      assertThat(trace.damage()).isEmpty();
    }
  }

  @Test
  void aKindCountsAsMeasuredOnlyIfEveryRankMeasuredIt() throws IOException {
    try (SyntheticTrace run = new SyntheticTrace(directory, 2, 1)) {
      run.measured(Kind.STEPS, Kind.BACKLOG);
      run.rank(1).definitions().measured(List.of(Kind.STACKS));
    }
    try (Trace trace = Trace.open(directory)) {
      assertThat(trace.measured()).containsExactly(Kind.STEPS, Kind.BACKLOG);
    }
  }

  @Test
  void theFormatFixesTheOrderOfSteps() {
    assertThat(List.of(Step.values()))
        .hasToString(
            "[FOLD, PULL, KEYMAP, PRIORITY, COUNT, OWNER, GATE_STEP, COPY, ENCODE, DECODE]");
  }
}
