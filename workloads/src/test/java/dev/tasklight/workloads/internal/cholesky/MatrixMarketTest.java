package dev.tasklight.workloads.internal.cholesky;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.workloads.internal.harness.BadInputException;
import dev.tasklight.workloads.internal.harness.InputFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MatrixMarketTest {
  private static final double[][] LOWER = {{4000}, {-1.5, 5}, {0, 2, 6}};
  private static final String BANNER = "%%MatrixMarket matrix coordinate real symmetric\n";
  private static final String CLEAN = BANNER + "3 3 5\n1 1 4000\n2 1 -1.5\n2 2 5\n3 2 2\n3 3 6\n";

  @TempDir Path directory;

  static Stream<String> spellings() {
    String both = CLEAN.replace("3 3 5", "3 3 7") + "1 2 -1.5\n2 3 2.0000000000000004\n";
    return Stream.of(
        CLEAN,
        CLEAN.strip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.toUpperCase(Locale.ROOT),
        CLEAN.toLowerCase(Locale.ROOT),
        "\n% exported\n" + CLEAN.replace("\n", "\n\n % größe\n \t\n"),
        CLEAN.replace(" ", " \t "),
        CLEAN.replace("4000", "4.0D+03").replace("-1.5", "-.15d1 % coupling").replace(" 6", " +6."),
        CLEAN.replace("2 1 ", "1 2 ").replace("3 2 ", "2 3 "),
        CLEAN.replace("3 3 5", "3 3 6").replace("4000", "3000\n1 1 1000"),
        both,
        both.replace("symmetric", "general"),
        "%%MatrixMarket matrix array real symmetric\n3 3\n4000\n-1.5\n0\n5\n2\n6\n",
        "%%MatrixMarket matrix array real general\n3 3\n4000\n-1.5\n0\n-1.5\n5\n2\n0\n2\n6\n");
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void everySpellingGivesEachRankItsOwnPartOfTheSameMatrix(String text) throws IOException {
    assertIsTheMatrix(Files.writeString(directory.resolve("a.mtx"), text));
  }

  @Test
  void gzipIsRecognisedByContentAndACutOneIsNamed() throws IOException {
    Path file = directory.resolve("a.mtx");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(CLEAN.getBytes(StandardCharsets.UTF_8));
    }
    assertIsTheMatrix(file);

    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 40));
    assertThatThrownBy(() -> read(file, 0, 1))
        .hasMessage(file + ": the compressed file is cut short");
  }

  @Test
  void aCommentMayBeInAnotherEncoding() throws IOException {
    String text = CLEAN.replace("\n", " % größe\n% Müller\n");
    assertIsTheMatrix(
        Files.writeString(directory.resolve("a.mtx"), text, StandardCharsets.ISO_8859_1));
  }

  @ParameterizedTest
  @CsvSource({"UTF-16, line 1", "x-UTF-16LE-BOM, line 1", "ISO-8859-1, line 3"})
  void dataInAnotherEncodingIsCalledThat(Charset charset, String line) throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("a.mtx"), CLEAN.replace(" 4000", "\u00a04000"), charset);
    assertThatThrownBy(() -> read(file, 0, 1)).hasMessageContainingAll(line, "is not UTF-8");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of("", "the file is empty"),
        Arguments.of("1,2\n2,5\n", "line 1: expected ASCII text like '%%MatrixMarket"),
        Arguments.of(CLEAN.replace("real", "pattern"), "line 1: the field is 'pattern'"),
        Arguments.of(CLEAN.replace("sym", "skew-sym"), "the symmetry is 'skew-symmetric'"),
        Arguments.of(CLEAN.replace("3 3 5", "3 4 5"), "line 2: the matrix is 3 x 4"),
        Arguments.of(CLEAN.replace("3 3 5", "3 3"), "line 2: expected 'ROWS COLUMNS ENTRIES'"),
        Arguments.of(CLEAN.replace("3 3 5", "3 3 6"), "ends after 5 of 6 entries"),
        Arguments.of(CLEAN.replace("3 3 5", "3 3 4"), "line 7: more than the 4 entries"),
        Arguments.of(
            CLEAN.replace("1 1 ", "0 1 "), "line 3: the row must be a whole number from 1 to 3"),
        Arguments.of(CLEAN.replace("-1.5", "-1,5").replace("\n", "\r\n"), "line 4: '-1,5' is not"),
        Arguments.of(CLEAN.replace("4000", "4f"), "'4f' is not a finite number"),
        Arguments.of(CLEAN.replace("4000", "4f\0"), "'4f\\x00' is not a finite number"),
        Arguments.of(BANNER + "1 1 2\n1 1 1e308\n1 1 1e308\n", "entry (1, 1) add up to infinity"),
        Arguments.of(CLEAN.replace("4000", "NaN"), "'NaN' is not a finite number"),
        Arguments.of(CLEAN.replace("4000", "1e999"), "'1e999' is not a finite number"),
        Arguments.of(CLEAN.replace("4000", "4 000"), "line 3: expected 'ROW COLUMN VALUE'"),
        Arguments.of(
            CLEAN.replace("symmetric", "general"), "entry (2, 1) is -1.5, but (1, 2) is 0.0"),
        Arguments.of(BANNER + "2000000 2000000 1\n", "from 1 to 1000000"),
        Arguments.of(BANNER + "1000000 1000000 1\n", "order 1000000 needs about"),
        Arguments.of(BANNER + "1".repeat(Lines.LONGEST_LINE + 1), "line 2: longer than 65536"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("faults")
  void aFaultIsNamedWithItsFile(String text, String message) throws IOException {
    Path file = Files.writeString(directory.resolve("a.mtx"), text);

    assertThatThrownBy(() -> read(file, 0, 1))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(file + ": ")
        .hasMessageContaining(message);
  }

  private static void assertIsTheMatrix(Path file) {
    for (int rank = 0; rank < 2; rank++) {
      LocalTiles tiles = read(file, rank, 2);
      for (int i = 0; i < 3; i++) {
        for (int j = 0; j <= i; j++) {
          assertThat(tiles.get(i, j)).isEqualTo(j / 2 == rank ? LOWER[i][j] : 0);
        }
      }
    }
  }

  private static LocalTiles read(Path file, int rank, int ranks) {
    return InputFile.read(file.toString(), in -> Matrices.read(in, 2, rank, ranks));
  }
}
