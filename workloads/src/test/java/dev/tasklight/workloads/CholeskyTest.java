package dev.tasklight.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CholeskyTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "1, 100, 16",
    "2, 100, 16",
    "3, 96, 16",
    "4, 101, 10",
    "6, 50, 7",
    "3, 5, 64",
    "2, 1, 1"
  })
  void findsTheKnownDeterminantOfTheLehmerMatrix(int ranks, int n, int tile) {
    Job job = Job.run(ranks, "cholesky --threads 2 --n", n, "--tile", tile);

    double logdet =
        IntStream.rangeClosed(1, n).mapToDouble(k -> Math.log((2.0 * k - 1) / k / k)).sum();
    assertThat(job.number("logdet")).isCloseTo(logdet, within(1e-9));
    assertThat(job.number("residual")).isLessThan(1e-14);
    assertThat(job.values())
        .containsKeys("ranks", "transport", "tasks", "seconds", "gflops", "blas");
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "1, 2", "1, 3", "2, 2", "2, 3"})
  void itsTraceHoldsExactlyTheTasksDependenciesAndMessagesOfTheTiling(int rows, int columns)
      throws IOException {
    Job.run(rows * columns, "cholesky --n 65 --tile 10 --threads 2", Job.traceTo(directory))
        .values();

    ExecutedGraph traced = ExecutedGraph.read(directory);
    TextbookLoops expected = new TextbookLoops(7, (m, n) -> m % rows * columns + n % columns);
    assertThat(traced.tasks).containsExactlyInAnyOrderElementsOf(expected.tasks);
    assertThat(traced.dependencies).containsExactlyInAnyOrderElementsOf(expected.dependencies);
    assertThat(traced.sent).hasSize(expected.transfers.size());
    assertThat(traced.received).containsExactlyInAnyOrderElementsOf(traced.sent);
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "3, 14", "4, 20"})
  void namesThePivotOfAMatrixThatIsNotPositiveDefinite(int ranks, int pivot) throws IOException {
    StringBuilder text =
        new StringBuilder("%%MatrixMarket matrix coordinate real symmetric\n20 20 20\n");
    for (int i = 1; i <= 20; i++) {
      text.append(i + " " + i + (i == pivot ? " -1\n" : " 2\n"));
    }
    Path file = Files.writeString(directory.resolve("a.mtx"), text);

    assertThat(Job.run(ranks, "cholesky --tile 4 --matrix", file).error(1))
        .isEqualTo(
            "cholesky: the matrix is not positive definite: pivot "
                + pivot
                + " of 20 is not above 0");
  }

  @Test
  void aFlowGivesTheSameFactorAsTheGraph() {
    String job = "cholesky --n 50 --tile 7 --as ";
    assertThat(Job.run(3, job + "flow").values().get("logdet"))
        .isNotNull()
        .isEqualTo(Job.run(3, job + "graph").values().get("logdet"));
  }

  @Test
  void aFaultThatOneRankAloneCanSeeEndsThemAll() throws IOException {
    String text = "%%MatrixMarket matrix array real general\n3 3\n4\n0\n0\n0\n4\n1\n0\n2\n4\n";
    Path file = Files.writeString(directory.resolve("a.mtx"), text);

    assertThat(Job.run(2, "cholesky --tile 1 --matrix", file).error(2))
        .endsWith("not symmetric: entry (3, 2) is 1.0, but (2, 3) is 2.0 (on rank 1)");
  }

  /** The sequential algorithm, from which dependencies follow by who last wrote each tile. */
  private static final class TextbookLoops {
    final List<String> tasks = new ArrayList<>();
    final List<String> dependencies = new ArrayList<>();
    final Set<String> transfers = new HashSet<>();
    private final Map<List<Integer>, String> lastWriter = new HashMap<>();
    private final IntBinaryOperator owner;

    TextbookLoops(int tiles, IntBinaryOperator owner) {
      this.owner = owner;
      for (int k = 0; k < tiles; k++) {
        add("POTRF" + List.of(k), k, k, k);
        for (int m = k + 1; m < tiles; m++) {
          add("TRSM" + List.of(m, k), m, k, k, k);
        }
        for (int m = k + 1; m < tiles; m++) {
          add("SYRK" + List.of(m, k), m, m, k, m);
          for (int n = k + 1; n < m; n++) {
            add("GEMM" + List.of(m, n, k), m, n, k, m, n);
          }
        }
      }
    }

    /** A task that writes tile (m, n), and reads these rows of column k. */
    private void add(String task, int m, int n, int k, int... rowsRead) {
      tasks.add(task);
      for (int row : rowsRead) {
        String writer = lastWriter.get(List.of(row, k));
        dependencies.add(writer + " -> " + task);
        if (owner.applyAsInt(row, k) != owner.applyAsInt(m, n)) {
          transfers.add(writer + " to rank " + owner.applyAsInt(m, n));
        }
      }
      String previous = lastWriter.put(List.of(m, n), task);
      if (previous != null) {
        dependencies.add(previous + " -> " + task);
      }
    }
  }
}
