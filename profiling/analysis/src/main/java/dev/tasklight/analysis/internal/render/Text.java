package dev.tasklight.analysis.internal.render;

import dev.tasklight.trace.internal.support.TextTable;
import dev.tasklight.trace.internal.support.Units;
import dev.tasklight.trace.internal.support.UserText;
import java.util.List;
import java.util.function.Function;

/** Builds a report for a terminal: headings, wrapped paragraphs and aligned tables. */
final class Text {

  private static final int WIDTH = 100;
  private static final String INDENT = "  ";

  private final StringBuilder out = new StringBuilder();

  /** Starts a section, after a blank line unless it is the first. */
  Text heading(String title) {
    if (!out.isEmpty()) {
      out.append('\n');
    }
    return wrap("", INDENT, title);
  }

  Text line(String text) {
    return wrap(INDENT, INDENT, text);
  }

  /** A paragraph that hangs from a label such as {@code 1.}. */
  Text item(String label, String text) {
    return wrap(INDENT + label + " ", INDENT + " ".repeat(label.length() + 1), text);
  }

  Text table(TextTable table) {
    table.lines().forEach(line -> out.append(INDENT).append(line).append('\n'));
    return this;
  }

  /** Writes a table with a row for each of the first {@code most} items, unless there are none. */
  <T> Text table(TextTable table, List<T> items, int most, Function<T, List<String>> cells) {
    return items.isEmpty() ? this : table(rows(table, items, most, cells));
  }

  /** Adds a row for each of the first {@code most} items, and says how many are left. */
  static <T> TextTable rows(
      TextTable table, List<T> items, int most, Function<T, List<String>> cells) {
    items.stream().limit(most).map(cells).forEach(table::row);
    return items.size() > most ? table.footer(more(items.size() - most)) : table;
  }

  /** The line under a list that was cut short. */
  static String more(int left) {
    return "and " + Units.count(left) + " more (--all lists them)";
  }

  private Text wrap(String firstIndent, String indent, String text) {
    StringBuilder line = new StringBuilder(firstIndent);
    String gap = "";
    // Never between a number and its unit.
    for (String word : UserText.printable(text).split(" (?!(?:[num]?s|[kMGT]?B)\\b)", -1)) {
      if (!gap.isEmpty() && line.length() + 1 + word.length() > WIDTH) {
        out.append(line).append('\n');
        line = new StringBuilder(indent);
        gap = "";
      }
      line.append(gap).append(word);
      gap = " ";
    }
    out.append(line).append('\n');
    return this;
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
