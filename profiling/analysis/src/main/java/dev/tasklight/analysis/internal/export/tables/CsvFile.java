package dev.tasklight.analysis.internal.export.tables;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** CSV as in RFC 4180, in UTF-8. Text is always quoted, so only a null is an empty cell. */
final class CsvFile implements TableFile {
  private static final String STARTS_A_FORMULA = "=+-@\t\r";

  private final Writer out;

  CsvFile(Path file, List<Column> columns) throws IOException {
    out =
        new BufferedWriter(
            new OutputStreamWriter(Files.newOutputStream(file), StandardCharsets.UTF_8));
    out.write(
        columns.stream()
            .map(column -> heading(column.name()))
            .collect(Collectors.joining(",", "", "\n")));
  }

  @Override
  public void row(@Nullable Object... cells) throws IOException {
    for (int i = 0; i < cells.length; i++) {
      Object cell = cells[i];
      if (cell != null) {
        out.write(cell instanceof String text ? quoted(text) : cell.toString());
      }
      out.write(i + 1 < cells.length ? ',' : '\n');
    }
  }

  private static String heading(String name) {
    return name.matches("\\w+") ? name : quoted(name);
  }

  /** A leading apostrophe keeps a spreadsheet from running the text. */
  private static String quoted(String text) {
    boolean risky = !text.isEmpty() && STARTS_A_FORMULA.indexOf(text.charAt(0)) >= 0;
    return (risky ? "\"'" : "\"") + text.replace("\"", "\"\"") + '"';
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
