package dev.tasklight.analysis.internal.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BusyRunTest {
  private static final int STEPS = 250_000;
  private static final long STEP_NS = 1_000;

  @TempDir Path directory;

  @Test
  void itAgreesWithAReplay() throws IOException {
    write(100, 0);
    try (Trace trace = Trace.open(directory);
        ExecutedGraph graph = ExecutedGraph.read(Selection.all(trace));
        ReplayPlan plan = new ReplayPlan(graph)) {
      BusyRun run = new BusyRun(Runs.report(directory), graph);
      Scenario fix = new Scenario().scaled(task -> task < STEPS ? 0.25 : 1).withDispatchScaled(0.5);

      assertThat(run.covers(fix)).isTrue();
      assertThat(run.wallNs(fix))
          .isCloseTo(plan.wallNs(fix), withinPercentage(1))
          .isCloseTo(STEPS * STEP_NS * 6 / 10, withinPercentage(1));
      assertThat(run.covers(fix.withLongestPathFirst())).isFalse();
      assertThat(run.covers(fix.withOffWorker(task -> 0.5))).isFalse();
    }
  }

  @Test
  void aLongChainIsLeftToAReplay() throws IOException {
    write(STEPS / 10, 0);
    assertNeedsReplay();
  }

  @Test
  void lateSeedsAreLeftToAReplay() throws IOException {
    write(100, STEPS * STEP_NS / 2);
    assertNeedsReplay();
  }

  /** The longest chain is one task, yet no fix of the other template can shorten the run. */
  @Test
  void tasksThatALimitRunsInTurnAreLeftToAReplay() throws IOException {
    try (SyntheticTrace run = new SyntheticTrace(directory, 1, 2)) {
      int limited = run.template("limited");
      int free = run.template("free");
      long seed = run.rank(0).thread(ThreadRole.USER, "main").seed(free, 0, 0);
      long freedBy = Sources.NONE;
      for (long step = 0; step < STEPS; step++) {
        long beginNs = step * STEP_NS;
        freedBy = run.worker(0, 0).taskBegin(limited, step, beginNs, freedBy, seed);
        run.worker(0, 0).end(beginNs + STEP_NS);
        run.worker(0, 1).task(free, step, beginNs, beginNs + STEP_NS, seed);
      }
    }
    try (Trace trace = Trace.open(directory);
        ExecutedGraph graph = ExecutedGraph.read(Selection.all(trace));
        ReplayPlan plan = new ReplayPlan(graph)) {
      Scenario fix =
          new Scenario().scaled(task -> graph.template(task).name().equals("free") ? 0 : 1);

      assertThat(plan.wallNs(fix)).isCloseTo(STEPS * STEP_NS, withinPercentage(1));
      assertThat(new BusyRun(Runs.report(directory), graph).covers(fix)).isFalse();
    }
  }

  private void assertNeedsReplay() throws IOException {
    try (Trace trace = Trace.open(directory);
        ExecutedGraph graph = ExecutedGraph.read(Selection.all(trace))) {
      assertThat(new BusyRun(Runs.report(directory), graph).covers(new Scenario())).isFalse();
    }
  }

  /** Two busy workers run chains of tasks, which take four fifths of their time. */
  private void write(int chainLength, long lastSeedNs) {
    try (SyntheticTrace run = new SyntheticTrace(directory, 1, 2)) {
      int t = run.template("t");
      SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
      long[] seeds = {main.seed(t, 0, 0), main.seed(t, 0, lastSeedNs)};
      for (int worker = 0; worker < 2; worker++) {
        long last = 0;
        for (long step = 0; step < STEPS; step++) {
          long beginNs = step * STEP_NS;
          long input = step % chainLength == 0 ? seeds[beginNs > lastSeedNs ? 1 : 0] : last;
          long key = 2 * step + worker;
          last = run.worker(0, worker).task(t, key, beginNs, beginNs + STEP_NS * 4 / 5, input);
        }
      }
    }
  }
}
