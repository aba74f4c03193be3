package dev.tasklight.analysis.internal.replay;

import static dev.tasklight.analysis.internal.Runs.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The bounds that spare a report its replays must never rule out what a replay would find. */
class BoundsTest {
  @TempDir Path directory;

  static Stream<UnaryOperator<Path>> runs() {
    return Stream.of(
        Runs::handOver,
        Runs::longTaskLast,
        path -> Runs.lockStep(path, 20, MS, 3 * MS, MS, 2 * MS),
        path -> Runs.chainThenFan(path, 5, 160, 40),
        BoundsTest::lateFirstTask);
  }

  @ParameterizedTest
  @MethodSource("runs")
  void noReplayBeatsItsBound(UnaryOperator<Path> run) throws IOException {
    Scenario same = new Scenario();
    List<Scenario> scenarios =
        List.of(
            same,
            same.withLongestPathFirst(),
            same.scaled(task -> task % 3 / 2.0).withDispatchScaled(0.3),
            same.capped(task -> MS / 2.0),
            same.withOffWorker(task -> 0.9),
            same.with(copy -> copy.network = Network.INSTANT),
            same.with(copy -> copy.dispatchFree = true),
            same.with(copy -> copy.pooled = true),
            same.with(copy -> copy.workers = 7));
    withPlan(
        run.apply(directory),
        plan ->
            assertThat(scenarios)
                .allSatisfy(
                    each ->
                        assertThat(plan.leastWallNs(each)).isLessThanOrEqualTo(plan.wallNs(each))));
  }

  @ParameterizedTest
  @MethodSource("runs")
  void theNetworkCostsNoMoreThanItsLimit(UnaryOperator<Path> run) throws IOException {
    withPlan(
        run.apply(directory),
        plan -> {
          Obstacles obstacles = new Obstacles(plan, new Scenario(), plan.graph().wallNs());
          assertThat(obstacles.transferNs()).isBetween(0L, obstacles.mostTransferNs());
          assertThat(obstacles.betweenTasksNs()).isGreaterThanOrEqualTo(obstacles.transferNs());
        });
  }

  @Test
  void theBoundIsTheBusiestRanksWork() throws IOException {
    withPlan(
        Runs.chainThenFan(directory, 1, 160, 40),
        plan -> assertThat(plan.leastWallNs(new Scenario())).isEqualTo(161 * MS));
  }

  /** A replay counts from the first begin. Here the task with the long delay may come first. */
  private static Path lateFirstTask(Path directory) {
    return Runs.write(
        directory,
        1,
        1,
        run -> {
          int t = run.template("t");
          long seed = run.rank(0).thread(ThreadRole.USER, "main").seed(t, 0, 0);
          run.worker(0, 0).task(t, 0, MS, 2 * MS, seed);
          run.worker(0, 0).task(t, 1, 9 * MS, 12 * MS, seed);
        });
  }

  private static void withPlan(Path directory, Consumer<ReplayPlan> check) throws IOException {
    try (Trace trace = Trace.open(directory);
        ExecutedGraph graph = ExecutedGraph.read(Selection.all(trace));
        ReplayPlan plan = new ReplayPlan(graph)) {
      check.accept(plan);
    }
  }
}
