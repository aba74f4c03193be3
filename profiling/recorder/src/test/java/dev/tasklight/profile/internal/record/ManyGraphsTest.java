package dev.tasklight.profile.internal.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.profile.internal.lifecycle.Runs;
import dev.tasklight.testing.Command;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManyGraphsTest {
  private static final int GRAPHS = 20_000;

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"counters(output=none)", "report", "trace(dir=DIR),report"})
  void graphsOfDifferentNamesDoNotFillASmallHeap(String profile) {
    Command.Result result = Command.java("-Xmx16m", Steps.class.getName(), dir, profile).run();

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.out()).isEqualToIgnoringWhitespace(GRAPHS + " tasks of t9");
  }

  @Test
  void aGraphThatWasForgottenIsStillOneGraphInTheTrace() throws IOException {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR)");
    ThreadRecorder worker = recorder.attach(ThreadRole.WORKER, "worker 0");
    int graphs = DefinitionIds.REMEMBERED_GRAPHS + 1;
    List<String> ran = new ArrayList<>();
    for (int i = 0; i < 2 * graphs; i++) {
      ran.add("step " + i % graphs);
      runGraph(recorder, worker, ran.get(i));
    }
    Runs.finish(recorder);

    List<String> traced = new ArrayList<>();
    try (Trace trace = Trace.open(dir)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
              traced.add(task.template().graph());
            }
          });
      assertThat(trace.templates()).hasSize(10 * graphs);
      assertThat(trace.edges()).hasSize(graphs);
    }
    assertThat(traced).isEqualTo(ran);
  }

  @Test
  void aGraphThatStartsAgainAndAgainKeepsItsIdsAmongManyOthers() {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR)");
    RecordedTemplate first = Runs.defineCell(recorder);
    for (int i = 0; i < 2 * DefinitionIds.REMEMBERED_GRAPHS; i++) {
      recorder.defineGraph("other " + i);
      assertThat(Runs.defineCell(recorder)).isEqualTo(first);
    }
    Runs.sessionOf(recorder).close();
  }

  /** Defines ten templates, an edge and a gate, and runs a task of the last template. */
  private static void runGraph(Recorder recorder, ThreadRecorder worker, String name) {
    RecordedGraph graph = recorder.defineGraph(name);
    List<RecordedTemplate> templates = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      templates.add(graph.template("t" + i, "none", List.of(), List.of(), false));
    }
    graph.edge(templates.get(0).id(), templates.get(9).id(), -1);
    graph.gate("gate");
    if (Source.isRecorded(worker.taskOpen(templates.get(9), 0))) {
      worker.taskBegin(Source.NONE);
      worker.taskEnd(false);
    }
  }

  static final class Steps {
    public static void main(String[] args) {
      Recorder recorder = Runs.start(Path.of(args[0]), args[1]);
      ThreadRecorder worker = recorder.attach(ThreadRole.WORKER, "worker 0");
      for (int i = 0; i < GRAPHS; i++) {
        runGraph(recorder, worker, "step " + i);
      }
      int counter = recorder.ids.templateNames().indexOf("t9");
      System.out.println(recorder.threads.load(0).tasks(counter) + " tasks of t9");
      Runs.sessionOf(recorder).close();
    }
  }
}
