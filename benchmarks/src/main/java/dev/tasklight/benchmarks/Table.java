package dev.tasklight.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Renders comparisons as a Markdown table that also lines up on a terminal. */
final class Table {
  private static final List<String> HEADER =
      List.of("workload", "unit", "ours", "peer", "its figure", "result", "goal", "");

  private Table() {}

  static String render(List<Comparison> comparisons) {
    List<List<String>> rows = new ArrayList<>(List.of(HEADER));
    comparisons.forEach(comparison -> rows.add(cells(comparison)));
    int[] widths = new int[HEADER.size()];
    Arrays.setAll(widths, c -> rows.stream().mapToInt(row -> row.get(c).length()).max().orElse(0));
    rows.add(1, IntStream.of(widths).mapToObj(width -> "-".repeat(Math.max(1, width))).toList());

    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      for (int c = 0; c < widths.length; c++) {
        text.append(String.format(Locale.ROOT, "| %-" + Math.max(1, widths[c]) + "s ", row.get(c)));
      }
      text.append("|\n");
    }
    return text.toString();
  }

  private static List<String> cells(Comparison line) {
    String goal =
        line.goal().isSet()
            ? (line.goal().atMost() ? "<= " : ">= ") + number(line.goal().bound()) + suffix(line)
            : "";
    return List.of(
        line.title(),
        line.unit(),
        summary(line.ours(), ""),
        line.peer().name(),
        summary(line.peer(), ""),
        line.result().isSkipped() ? "" : result(line),
        goal,
        line.verdict());
  }

  static String result(Comparison line) {
    return summary(line.result(), suffix(line));
  }

  private static String suffix(Comparison line) {
    return switch (line.goal().measure()) {
      case RATIO -> "x";
      case RATIO_OF_BESTS -> "x at best";
      case EXCESS -> " more";
      case OURS -> "";
    };
  }

  private static String summary(Series series, String suffix) {
    if (series.isSkipped()) {
      return series.whySkipped();
    }
    String spread = " (" + number(series.min()) + " to " + number(series.max()) + ")";
    return number(series.median()) + suffix + (series.values().size() > 1 ? spread : "");
  }

  /** Three significant digits, but no more than three decimals. */
  static String number(double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    return BigDecimal.valueOf(Math.rint(value * 1000) / 1000)
        .round(new MathContext(3))
        .stripTrailingZeros()
        .toPlainString();
  }
}
