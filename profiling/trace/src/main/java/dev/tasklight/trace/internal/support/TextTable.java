package dev.tasklight.trace.internal.support;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Aligned columns for a terminal, two spaces apart. A column is set to the right, unless its title
 * starts with {@code <}. Cells are made {@linkplain UserText#printable printable}.
 */
public final class TextTable {
  private final boolean[] left;
  private final List<List<String>> rows = new ArrayList<>();
  private String footer = "";

  /** If all titles are empty, there is no title row. */
  public TextTable(String... titles) {
    left = new boolean[titles.length];
    List<String> header = new ArrayList<>();
    for (int i = 0; i < titles.length; i++) {
      left[i] = titles[i].startsWith("<");
      header.add(titles[i].substring(left[i] ? 1 : 0));
    }
    if (!String.join("", header).isEmpty()) {
      row(header);
    }
  }

  public TextTable row(String... cells) {
    return row(List.of(cells));
  }

  public TextTable row(List<String> cells) {
    rows.add(cells.stream().map(UserText::printable).toList());
    return this;
  }

  /** Sets a last line that belongs to no column, such as how many rows were left out. */
  public TextTable footer(String line) {
    footer = line;
    return this;
  }

  public List<String> lines() {
    int[] widths = new int[left.length];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], width(row.get(i)));
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringJoiner line = new StringJoiner("  ");
      for (int i = 0; i < row.size(); i++) {
        String padding = " ".repeat(widths[i] - width(row.get(i)));
        line.add(left[i] ? row.get(i) + padding : padding + row.get(i));
      }
      lines.add(line.toString().stripTrailing());
    }
    if (!footer.isEmpty()) {
      lines.add(footer);
    }
    return lines;
  }

  /** The lines, each ended by a newline. */
  @Override
  public String toString() {
    return lines().stream().map(line -> line + "\n").collect(Collectors.joining());
  }

  private static int width(String cell) {
    return cell.codePoints().map(TextTable::columns).sum();
  }

  /** How many columns of a terminal a character takes. */
  private static int columns(int codePoint) {
    if (Character.getType(codePoint) == Character.NON_SPACING_MARK) {
      return 0;
    }
    return switch (Character.UnicodeScript.of(codePoint)) {
      case HAN, HIRAGANA, KATAKANA, HANGUL -> 2;
      default -> 1;
    };
  }
}
