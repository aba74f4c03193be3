package dev.tasklight.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SmallProgramsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void wavefrontRunsEveryCellOfEveryRepeat(int ranks) {
    Job job = Job.run(ranks, "wavefront --n 20 --repeat 3 --threads 2");

    assertThat(job.values()).containsEntry("tasks", "1200").containsEntry("ranks", "" + ranks);
    assertThat(job.number("ns_per_task")).isPositive();
  }

  @ParameterizedTest
  @CsvSource({"1, 8", "2, 8", "3, 9", "2, 300000"})
  void everyHopOfAChainOnSeveralRanksIsOneMessage(int ranks, int bytes, @TempDir Path trace)
      throws IOException {
    Job job = Job.run(ranks, "chain --n 25 --repeat 2 --bytes", bytes, Job.traceTo(trace));

    assertThat(job.values()).containsEntry("tasks", "50").containsKey("ns_per_task");
    assertThat(ExecutedGraph.read(trace).sent).hasSize(ranks == 1 ? 0 : 48);
  }

  @Test
  void jacobiTakesTheSameIterationsToTheSameResultOnAnyRanksAndTiles() {
    String command = "jacobi --n 14 --tolerance 1e-7 --check-every 10 --threads 2 --tile";
    Job whole = Job.run(1, command, 14);
    assertThat(whole.number("residual")).isBetween(1e-8, 1e-7);
    assertThat(whole.number("error")).isLessThan(1e-5);

    for (int ranks = 1; ranks <= 4; ranks++) {
      Map<String, String> tiled = Job.run(ranks, command, 4).values();
      for (String name : List.of("iterations", "residual", "error")) {
        assertThat(tiled).containsEntry(name, whole.values().get(name));
      }
    }
  }

  @Test
  void quadratureGrowsTheSameTreeAndSumOnAnyRanks() {
    Job alone = Job.run(1, "quadrature");
    assertThat(alone.number("integral"))
        .isCloseTo(Math.sin(1) - 1e-6 * Math.sin(1000), within(1e-10));

    for (int ranks = 2; ranks <= 4; ranks++) {
      assertThat(Job.run(ranks, "quadrature --threads 2").values())
          .containsEntry("integral", alone.values().get("integral"))
          .containsEntry("tasks", alone.values().get("tasks"));
    }
  }

  @Test
  void quadratureMeetsEveryToleranceThatItAcceptsWithALargerTreeForEach() {
    double tasks = 0;
    for (int digits = 3; digits <= 12; digits++) {
      Job job = Job.run(1, "quadrature --tolerance", "1e-" + digits);
      assertThat(job.number("error")).isLessThan(Math.pow(10, -digits));
      assertThat(job.number("tasks")).isGreaterThan(tasks);
      tasks = job.number("tasks");
    }
  }
}
