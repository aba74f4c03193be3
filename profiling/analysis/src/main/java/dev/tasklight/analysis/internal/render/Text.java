package dev.tasklight.analysis.internal.render;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Builds a report for a terminal: headings, wrapped paragraphs and aligned tables. */
public final class Text {
  /** By length and then by name, so that worker 2 precedes worker 10. */
  public static final Comparator<String> NUMBERED_NAMES =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  private static final int WIDTH = 100;
  private static final String INDENT = "  ";

  private final StringBuilder out = new StringBuilder();

  /** Starts a section, after a blank line unless it is the first. */
  public Text heading(String title) {
    if (!out.isEmpty()) {
      out.append('\n');
    }
    return wrap("", INDENT, title);
  }

  public Text line(String text) {
    return wrap(INDENT, INDENT, text);
  }

  /** A paragraph that hangs from a label such as {@code 1.}. */
  public Text item(String label, String text) {
    return wrap(INDENT + label + " ", INDENT + " ".repeat(label.length() + 1), text);
  }

  public Text table(Table table) {
    table.lines().forEach(line -> out.append(INDENT).append(line).append('\n'));
    return this;
  }

  private Text wrap(String firstIndent, String indent, String text) {
    StringBuilder line = new StringBuilder(firstIndent);
    String gap = "";
    // Never between a number and its unit.
    for (String word : printable(text).split(" (?!(?:[num]?s|[kMGT]?B)\\b)", -1)) {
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

  /** Spells out control characters, so that a user's name cannot move the cursor or fake a line. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n') {
        safe.append("\\n");
      } else if (Character.isISOControl(c)) {
        safe.append(String.format(Locale.ROOT, "\\x%02x", (int) c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }

  /** Such as {@code gemm(m=3, n=1)}. */
  public static String task(String template, Map<String, Object> key) {
    return template + "(" + shortened(pairs(key), 80) + ")";
  }

  /** Such as {@code m=3, n=1}. */
  public static String pairs(Map<String, ?> values) {
    StringJoiner all = new StringJoiner(", ");
    values.forEach((name, value) -> all.add(name + "=" + value));
    return all.toString();
  }

  /** As one word of a POSIX shell's. */
  public static String shellWord(String word) {
    return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /** What output calls a constant: {@code flow_wait} for {@code FLOW_WAIT}. */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public static String shortened(String text, int most) {
    if (text.codePointCount(0, text.length()) <= most) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, most - 3)) + "...";
  }

  /** Such as {@code rank 3} or {@code ranks 0-2, 5}. The numbers must ascend. */
  public static String ranks(List<Integer> ranks) {
    StringJoiner runs = new StringJoiner(", ", ranks.size() == 1 ? "rank " : "ranks ", "");
    int first = 0;
    for (int i = 0; i < ranks.size(); i++) {
      if (i + 1 == ranks.size() || ranks.get(i + 1) != ranks.get(i) + 1) {
        runs.add(first == i ? ranks.get(i).toString() : ranks.get(first) + "-" + ranks.get(i));
        first = i + 1;
      }
    }
    return runs.toString();
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
