package dev.tasklight.system.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import dev.tasklight.analysis.WindowRequest;
import dev.tasklight.analysis.internal.check.Checker;
import dev.tasklight.analysis.internal.diagnose.Reporter;
import dev.tasklight.analysis.internal.model.CriticalPath;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.WorkerTime;
import dev.tasklight.analysis.internal.render.ReportText;
import dev.tasklight.analysis.internal.replay.WhatIf;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.profile.Profiler;
import dev.tasklight.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What must hold of the runtime's own traces, whatever their timing. */
class AnalysisOfRealRunsTest {
  private static final int RANKS = 6;
  private static final int PARTS = 60;
  private static final int EPOCHS = 3;

  @TempDir Path directory;

  record Key(int i) {}

  /** Each epoch: a flushed broadcast to gated parts that pull a value, and a sum of them all. */
  private void run(String profile, IntConsumer inPart) {
    String[] args = {"--threads", "2", "--profile=trace(dir=" + directory + ")" + profile};
    World.inProcess(
        RANKS,
        args,
        world -> {
          Graph graph = world.graph("sums");
          var gate = graph.gate("epoch");
          var source = graph.template("source", Key.class);
          var part =
              graph
                  .template("part", Key.class)
                  .keymap(key -> key.i() % RANKS)
                  .constrain(gate, key -> key.i() / PARTS);
          var sum = graph.template("sum", Key.class);
          var shared = source.edgeTo(part.reads("shared", Codecs.LONGS));
          part.pulls("weight", Codecs.LONG, key -> 0, key -> 1L);
          var terms = part.edgeTo(sum.reduces("terms", Codecs.LONG, Long::sum, key -> PARTS));
          source.body(
              (key, task) -> {
                shared.broadcast(
                    task,
                    IntStream.range(0, PARTS).mapToObj(i -> new Key(key.i() * PARTS + i)).toList(),
                    new long[100]);
                task.flush();
              });
          part.body(
              (key, task) -> {
                inPart.accept(key.i());
                terms.send(task, new Key(key.i() / PARTS), 1L);
              });
          sum.body((key, task) -> {});
          try (Run run = graph.start()) {
            for (int epoch = 0; epoch < EPOCHS; epoch++) {
              if (world.rank() == 1) {
                run.invoke(source, new Key(epoch));
              }
              gate.release(epoch);
              run.fence();
            }
          }
        });
  }

  private Report consistentReport(String epochs, String ranks) throws IOException {
    try (Trace trace = Trace.open(directory)) {
      Selection selection =
          new Selection(trace, new WindowRequest(null, null, null, epochs, ranks).resolve(trace));
      assertThat(Checker.of(selection).problems()).isEmpty();
      try (Reporter reporter = new Reporter(selection)) {
        Report report = reporter.report();
        WorkerTime time = report.workerTime();
        assertThat(time.totalNs()).isEqualTo(report.wallNs() * report.workers());
        assertThat(time.taskNs()).isEqualTo(report.tasks().totalNs());
        assertThat(report.idleCauses().stream().mapToLong(IdleCause::ns).sum())
            .isEqualTo(time.idleNs());
        CriticalPath path = report.criticalPath();
        assertThat(path.steps().stream().mapToLong(CriticalPath.Step::ns).sum())
            .isEqualTo(report.wallNs());
        assertThat(WhatIf.NO_CHANGE.predict(reporter.graph().selection()).predictedNs())
            .isPositive();
        assertThat(ReportText.render(report, true)).contains("Critical path");
        return report;
      }
    }
  }

  @Test
  void aWholeRunHasExactlyItsTasksAndDependenciesAndSoHasOneEpoch() throws IOException {
    run("", part -> {});
    Report report = consistentReport(null, null);
    assertThat(report.tasks())
        .extracting("count", "dependencies")
        .containsExactly(EPOCHS * (PARTS + 2L), EPOCHS * 2L * PARTS);
    assertThat(report.span().complete()).isTrue();
    // The rest of a source after its flush may outlast all that it feeds, so only sources are sure.
    assertThat(report.span().tasks()).filteredOn("template", "source").hasSize(EPOCHS);
    assertThat(report.criticalPath().complete()).isTrue();
    assertThat(report.messages().received()).isEqualTo(report.messages().sent());

    Report middle = consistentReport(Long.toString(report.epochs().list().get(1).epoch()), null);
    assertThat(middle.tasks())
        .extracting("count", "dependencies")
        .containsExactly(PARTS + 2L, 2L * PARTS);
    assertThat(consistentReport(null, "1,4").span().complete()).isFalse();
  }

  @Test
  void aFilteredTemplateIsACut() throws IOException {
    run(",exclude=part", part -> {});
    Report report = consistentReport(null, null);
    assertThat(report.templates()).extracting("name").containsExactlyInAnyOrder("source", "sum");
    assertThat(report.span().complete()).isFalse();
  }

  @Test
  void togglingInsideTasksIsACut() throws IOException {
    run(
        "",
        part -> (part / RANKS % 3 == 0 ? (Runnable) Profiler::off : (Runnable) Profiler::on).run());
    Report report = consistentReport(null, null);
    assertThat(report.tasks().count()).isLessThan(EPOCHS * (PARTS + 2L));
    assertThat(report.workerTime().unrecordedNs()).isPositive();
  }
}
