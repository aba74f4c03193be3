package dev.tasklight.profile.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the manual's tables to the declarations that the parser and the help are made from. */
class OptionTablesTest {
  @ParameterizedTest
  @CsvSource({
    "TRACE, profiling.md, trace",
    "SAMPLE, profiling.md, sample",
    "REPORT, profiling.md, report",
    "COUNTERS, counters.md, Printing"
  })
  void aTableGivesEachOptionAsItIsDeclared(ItemType type, String page, String heading)
      throws IOException {
    List<List<String>> rows = firstTableUnder(page, heading);

    assertThat(rows).hasSameSizeAs(type.options);
    for (int i = 0; i < rows.size(); i++) {
      Option<?> option = type.options.get(i);
      assertThat(rows.get(i)).startsWith(option.syntax(), option.shownDefault());
      assertThat(rows.get(i).get(2)).startsWith(option.description().replace("`", ""));
    }
  }

  @Test
  void theTableOfItemsNamesAllAndNoOthers() throws IOException {
    List<String> declared = new ArrayList<>(ItemType.ALIASES);
    Stream.of(ItemType.values()).forEach(type -> declared.add(type.word));

    assertThat(firstTableUnder("profiling.md", "The profile string"))
        .flatMap(row -> List.of(row.get(0).replaceAll("\\(.*\\)|=", "").split(", ")))
        .containsExactlyInAnyOrderElementsOf(declared);
  }

  /** The cells of each row below the titles, without Markdown. */
  private static List<List<String>> firstTableUnder(String page, String heading)
      throws IOException {
    return Files.readAllLines(Path.of("../../docs", page)).stream()
        .dropWhile(line -> !line.equals("## " + heading))
        .dropWhile(line -> !line.startsWith("|"))
        .takeWhile(line -> line.startsWith("|"))
        .skip(2)
        .map(
            line ->
                Stream.of(line.substring(1).split("(?<!\\\\)\\|"))
                    .map(cell -> cell.replaceAll("[`\\\\]", "").strip())
                    .toList())
        .toList();
  }
}
