package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.model.Units;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** Aligned columns. A column is set to the right, unless its title starts with {@code <}. */
public final class Table {
  private final boolean[] left;
  private final List<List<String>> rows = new ArrayList<>();
  private String footer = "";

  /** If all titles are empty, there is no title row. */
  public Table(String... titles) {
    left = new boolean[titles.length];
    List<String> header = new ArrayList<>();
    for (int i = 0; i < titles.length; i++) {
      left[i] = titles[i].startsWith("<");
      header.add(titles[i].substring(left[i] ? 1 : 0));
    }
    if (!String.join("", header).isEmpty()) {
      rows.add(header);
    }
  }

  public Table row(String... cells) {
    return row(List.of(cells));
  }

  public Table row(List<String> cells) {
    rows.add(cells.stream().map(Text::printable).toList());
    return this;
  }

  /** Adds a row for each of the first {@code most} items, and says how many are left. */
  public <T> Table rows(List<T> items, int most, Function<T, List<String>> cells) {
    items.stream().limit(most).map(cells).forEach(this::row);
    if (items.size() > most) {
      footer = more(items.size() - most);
    }
    return this;
  }

  /** The line under a list that was cut short. */
  public static String more(int left) {
    return "and " + Units.count(left) + " more (--all lists them)";
  }

  List<String> lines() {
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

  private static int width(String cell) {
    return cell.codePoints().map(Table::columns).sum();
  }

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
