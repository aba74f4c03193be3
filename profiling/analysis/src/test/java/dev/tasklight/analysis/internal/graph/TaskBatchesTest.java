package dev.tasklight.analysis.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.diagnose.Reporter;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.render.Json;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.Window;
import dev.tasklight.trace.internal.format.TaskBatch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A report is the same whether its tasks came in batches, with their ends early, or as events. */
class TaskBatchesTest {
  private static final int WORKERS = 3;

  @TempDir Path directory;

  /** Its presence has the reader give every task as two events. */
  private static final class WantsEvents implements TraceVisitor {
    private long tasks;

    @Override
    public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
      tasks++;
    }
  }

  private static final class CountsBatches implements TaskBatch.Visitor {
    private long tasks;

    @Override
    public void tasks(TaskBatch batch) {
      tasks += batch.size();
    }
  }

  /** Tasks with random inputs. Now and then comes a region, idling, a pause or an early fence. */
  private static void randomRun(SyntheticTrace run, int tasks, int tasksPerInterruption) {
    run.useChunksOf(tasks < 10_000 ? 1024 : 65_536);
    Random random = new Random(tasks);
    int[] templates = {run.template("a"), run.template("b")};
    int region = run.region("part", TracedRegion.Kind.REGION);
    SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
    SyntheticThread pauses = run.rank(0).thread(ThreadRole.SYSTEM, "pauses");
    long[] freeNs = new long[WORKERS];
    long[] running = new long[WORKERS];
    List<Long> ended = new ArrayList<>(List.of(Sources.NONE));
    long nowNs = 0;
    long epoch = 0;
    for (int i = 0; i < tasks; i++) {
      int at = random.nextInt(WORKERS);
      SyntheticThread worker = run.worker(0, at);
      nowNs = Math.max(nowNs, freeNs[at]) + 10;
      switch (random.nextInt(4 * tasksPerInterruption)) {
        case 0 -> worker.idle(freeNs[at], nowNs);
        case 1 -> main.fenceBegin(epoch++, nowNs - 7).end(nowNs - 6);
        case 2 -> pauses.pause(nowNs - 7, nowNs - 6);
        default -> {}
      }
      ended.add(running[at]);
      long one = ended.get(random.nextInt(ended.size()));
      long other = ended.get(Math.max(0, ended.size() - 1 - random.nextInt(5)));
      running[at] = worker.taskBegin(templates[i % 2], i % 9000, nowNs, Sources.NONE, one, other);
      if (random.nextInt(4 * tasksPerInterruption) == 0) {
        worker.regionBegin(region, nowNs + 1).end(nowNs + 2);
      }
      freeNs[at] = nowNs + 10 * (1 + random.nextInt(300)) + at;
      worker.end(freeNs[at]);
    }
  }

  @ParameterizedTest
  @CsvSource({"3000, 3, 0", "3001, 10, 500005", "40000, 10000, 0", "90001, 10000, 5000005"})
  void theReportIsTheSame(int tasks, int tasksPerInterruption, long fromNs) throws IOException {
    Runs.write(directory, 1, WORKERS, run -> randomRun(run, tasks, tasksPerInterruption));
    try (Trace trace = Trace.open(directory)) {
      Window window = fromNs == 0 ? Window.ALL : Window.between(fromNs, trace.endNs() * 3 / 4);
      CountsBatches batches = new CountsBatches();
      WantsEvents events = new WantsEvents();
      Report batched = report(new Selection(trace, window), batches);
      Report single = report(new Selection(trace, window), events);

      assertThat(events.tasks).isEqualTo(single.tasks().count());
      assertThat(batches.tasks).isGreaterThan(events.tasks / 4);
      assertThat(Json.mapper().writeValueAsString(batched))
          .isEqualTo(Json.mapper().writeValueAsString(single));
    }
  }

  @Test
  void aVisitorThatThrowsWhileTheNextBatchIsReadLeavesTheTraceUsable() throws IOException {
    Runs.write(directory, 1, WORKERS, run -> randomRun(run, 20_000, 100_000_000));
    try (Trace trace = Trace.open(directory)) {
      TaskBatch.Visitor throwing =
          batch -> {
            if (batch.isFull()) {
              throw new IllegalStateException("planted");
            }
          };
      assertThatThrownBy(() -> trace.read(throwing)).hasMessage("planted");
      assertThat(Reporter.of(Selection.all(trace)).tasks().count()).isEqualTo(20_000);
      assertThat(trace.damage()).isEmpty();
    }
  }

  private static Report report(Selection selection, TraceVisitor other) throws IOException {
    try (Reporter reporter = new Reporter(selection, other)) {
      return reporter.report();
    }
  }
}
