package dev.tasklight.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TaskBenchTest {
  @TempDir Path directory;

  /** Task Bench's own totals for 10 steps of width 8. */
  @ParameterizedTest
  @CsvSource({
    "trivial, 80, 0",
    "no_comm, 80, 72",
    "stencil_1d, 80, 198",
    "stencil_1d_periodic, 80, 216",
    "dom, 30, 47",
    "tree, 63, 62",
    "fft, 80, 174",
    "all_to_all, 80, 576",
    "nearest --radix 5, 80, 306",
    "spread --radix 3 --period 2, 80, 216"
  })
  void printsAndTracesTheKnownTotalsOnOneToFourRanks(String type, int tasks, int dependencies)
      throws IOException {
    for (int ranks = 1; ranks <= 4; ranks++) {
      Path trace = directory.resolve("on" + ranks);
      Job job = Job.run(ranks, "taskbench --steps 10 --width 8 --type " + type, Job.traceTo(trace));

      assertThat(job.number("tasks")).isEqualTo(tasks);
      assertThat(job.number("dependencies")).isEqualTo(dependencies);
      ExecutedGraph traced = ExecutedGraph.read(trace);
      assertThat(traced.tasks).hasSize(tasks).doesNotHaveDuplicates();
      assertThat(traced.dependencies).hasSize(dependencies).doesNotHaveDuplicates();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"empty", "compute_bound", "memory_bound", "load_imbalance"})
  void everyKernelRunsRepeatedly(String kernel) {
    Job job = Job.run(2, "taskbench --threads 1 --iter 2000 --width 3 --repeat 2 --kernel", kernel);

    assertThat(job.values()).containsEntry("tasks", "60").containsEntry("dependencies", "126");
  }

  @Test
  void startsTheTasksOfLaterStepsThatDependOnNothing() {
    Job job = Job.run(3, "taskbench --type dom --steps 5 --width 9");

    assertThat(job.values()).containsEntry("tasks", "9");
  }
}
