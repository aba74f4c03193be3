package dev.tasklight.system.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.system.support.ProfiledJobs;
import dev.tasklight.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CholeskyIT {
  private static final int N = 101;
  private static final int TILES = 7;
  private static final String JOB = "cholesky --matrix a.mtx --tile 16";

  @TempDir Path directory;

  /** The matrix 0.5^|i - j|, whose determinant is 0.75^(N - 1). */
  @BeforeEach
  void writeMatrix() throws IOException {
    StringBuilder text = new StringBuilder("%%MatrixMarket matrix coordinate real symmetric\n");
    text.append(N + " " + N + " " + N * (N + 1) / 2 + "\n");
    for (int j = 1; j <= N; j++) {
      for (int i = j; i <= N; i++) {
        text.append(i + " " + j + " " + Math.pow(0.5, i - j) + "\n");
      }
    }
    Files.writeString(directory.resolve("a.mtx"), text);
  }

  @ParameterizedTest
  @CsvSource({
    "OPEN_MPI, 1, 2",
    "OPEN_MPI, 2, 2",
    "MPICH, 1, 1",
    "MPICH, 1, 3",
    "OPEN_MPI_OVER_TCP, 1, 3",
    "MPICH_OVER_TCP, 2, 2"
  })
  void factorsAFileAndTracesJustWhatTheTilingImplies(Launched launched, int rows, int columns)
      throws IOException {
    int ranks = rows * columns;
    Map<String, String> printed =
        Launched.values(launched.example(ranks, JOB + " --profile=trace(dir=out)").in(directory));

    assertIsTheAnswer(printed);
    assertThat(printed)
        .containsEntry("ranks", "" + ranks)
        .containsEntry("transport", ranks == 1 ? "local" : launched.transport);
    assertThat(directory.resolve("out").toFile().list()).containsExactly("trace.tlt");
    JsonNode report = ProfiledJobs.json("report", directory.resolve("out"));
    assertThat(report.at("/tasks/count").asLong()).isEqualTo(TILES * (TILES + 1) * (TILES + 2) / 6);
    // 7 POTRFs of 1 input, 21 TRSMs and 21 SYRKs of 2, and 35 GEMMs of 3; 28 inputs are seeds.
    assertThat(report.at("/tasks/dependencies").asLong()).isEqualTo(7 + 42 * 2 + 35 * 3 - 28);
    int[][] messages = messagesOfTheTiling(rows, columns);
    assertThat(new ObjectMapper().convertValue(report.at("/messages/matrix"), int[][].class))
        .isEqualTo(messages);
    assertThat(report.at("/messages/received").asLong())
        .isEqualTo(report.at("/messages/sent").asLong())
        .isEqualTo(Stream.of(messages).flatMapToInt(IntStream::of).sum());
    if (ranks == 4) {
      JsonNode check = ProfiledJobs.json("check", directory.resolve("out"));
      assertThat(check.get("ok").asBoolean()).isTrue();
      assertThat(check.get("unmatched_messages").asText()).isEqualTo("0");
    }
  }

  @Test
  void withoutTheProfileOptionNoFileIsWritten() {
    assertIsTheAnswer(Launched.values(Launched.WITHOUT_MPI.example(2, JOB).in(directory)));

    assertThat(directory.toFile().list()).containsExactly("a.mtx");
  }

  @Test
  void withoutOpenBlasItFallsBackToJavaInSilence() {
    Command.Result result =
        Command.of(Launched.TASKLIGHT, "example", List.of(JOB.split(" ")))
            .env("TASKLIGHT_JAVA_OPTS", "-Ddev.ludovic.netlib.blas.nativeLib=libnot-installed.so")
            .in(directory)
            .run();

    assertThat(result.outOrFail()).contains("blas: java");
    assertThat(result.err()).isEmpty();
  }

  private static void assertIsTheAnswer(Map<String, String> printed) {
    assertThat(Double.parseDouble(printed.get("logdet")))
        .isCloseTo((N - 1) * Math.log(0.75), within(1e-10));
    assertThat(Double.parseDouble(printed.get("residual"))).isLessThan(1e-13);
  }

  /** Tile (m, k) of L goes once to each other rank that owns a tile which it updates. */
  private static int[][] messagesOfTheTiling(int rows, int columns) {
    IntBinaryOperator owner = (m, n) -> m % rows * columns + n % columns;
    int[][] messages = new int[rows * columns][rows * columns];
    for (int k = 0; k < TILES; k++) {
      for (int m = k; m < TILES; m++) {
        Set<Integer> readers = new HashSet<>();
        for (int x = k + 1; x < TILES; x++) {
          readers.add(owner.applyAsInt(Math.max(m, x), Math.min(m, x)));
        }
        int sender = owner.applyAsInt(m, k);
        readers.remove(sender);
        readers.forEach(reader -> messages[sender][reader]++);
      }
    }
    return messages;
  }
}
