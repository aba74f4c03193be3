package dev.tasklight.profile.internal.services;

import dev.tasklight.profile.internal.config.Output;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.StringJoiner;

/** The trees of all ranks as one table, in Caliper's layout, or as JSON. */
public final class ProfileReport {
  private record Row(
      String path,
      String indented,
      long calls,
      long inclusiveNs,
      long exclusiveNs,
      long minNs,
      long maxNs) {}

  private final int ranks;
  private final long totalNs;
  private final List<Row> rows = new ArrayList<>();

  public ProfileReport(List<ProfileTree> roots) {
    ranks = roots.size();
    totalNs = roots.stream().mapToLong(ProfileTree::childrenNs).sum();
    addChildren(roots, "", "");
  }

  public String text() {
    List<List<String>> table = new ArrayList<>();
    table.add(
        ranks == 1
            ? List.of("Path", "Time (E)", "Time (I)", "Time % (E)", "Time % (I)", "Calls")
            : List.of(
                "Path", "Min time/rank", "Avg time/rank", "Max time/rank", "Time %", "Calls"));
    rows.forEach(row -> table.add(cells(row)));
    int[] widths = new int[table.get(0).size()];
    Arrays.setAll(
        widths, i -> table.stream().mapToInt(cells -> cells.get(i).length()).max().orElse(0));
    StringBuilder out = new StringBuilder();
    for (List<String> cells : table) {
      out.append(cells.get(0)).append(" ".repeat(widths[0] - cells.get(0).length()));
      for (int i = 1; i < widths.length; i++) {
        out.append(" ".repeat(2 + widths[i] - cells.get(i).length())).append(cells.get(i));
      }
      out.append('\n');
    }
    return out.toString();
  }

  public String json(Map<String, String> metadata) {
    StringJoiner pairs = new StringJoiner(", ", "{", "}");
    metadata.forEach((key, value) -> pairs.add(quoted(key) + ": " + quoted(value)));
    StringJoiner regions = new StringJoiner(",\n", "[\n", "\n]");
    for (Row row : rows) {
      regions.add(
          String.format(
              Locale.ROOT,
              "  {\"path\": %s, \"calls\": %d, \"inclusive_ns\": %d, \"exclusive_ns\": %d, \"min_ns\": %d, \"max_ns\": %d}",
              quoted(row.path()),
              row.calls(),
              row.inclusiveNs(),
              row.exclusiveNs(),
              row.minNs(),
              row.maxNs()));
    }
    return "{\"ranks\": "
        + ranks
        + ", \"metadata\": "
        + pairs
        + ", \"regions\": "
        + regions
        + "}\n";
  }

  /** {@code parents} are the nodes of one path, on the ranks that have it. */
  private void addChildren(List<ProfileTree> parents, String path, String indent) {
    Map<String, List<ProfileTree>> byName = new LinkedHashMap<>();
    for (ProfileTree parent : parents) {
      parent.children.forEach(
          (name, child) -> byName.computeIfAbsent(name, n -> new ArrayList<>()).add(child));
    }
    byName.forEach(
        (name, nodes) -> {
          LongSummaryStatistics time =
              nodes.stream().mapToLong(node -> node.inclusiveNs).summaryStatistics();
          rows.add(
              new Row(
                  path + name,
                  indent + Output.printable(name),
                  nodes.stream().mapToLong(node -> node.calls).sum(),
                  time.getSum(),
                  time.getSum() - nodes.stream().mapToLong(ProfileTree::childrenNs).sum(),
                  nodes.size() < ranks ? 0 : time.getMin(),
                  time.getMax()));
          addChildren(nodes, path + name + "/", indent + "  ");
        });
  }

  private List<String> cells(Row row) {
    String calls = Long.toString(row.calls());
    return ranks == 1
        ? List.of(
            row.indented(),
            seconds(row.exclusiveNs()),
            seconds(row.inclusiveNs()),
            percent(row.exclusiveNs()),
            percent(row.inclusiveNs()),
            calls)
        : List.of(
            row.indented(),
            seconds(row.minNs()),
            seconds(row.inclusiveNs() / ranks),
            seconds(row.maxNs()),
            percent(row.inclusiveNs()),
            calls);
  }

  private static String seconds(long ns) {
    return String.format(Locale.ROOT, "%.6f", ns / 1e9);
  }

  private String percent(long ns) {
    return String.format(Locale.ROOT, "%.2f", 100.0 * ns / Math.max(1, totalNs));
  }

  private static String quoted(String text) {
    StringBuilder out = new StringBuilder("\"");
    text.chars()
        .forEach(
            c -> {
              boolean plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
              out.append(plain ? Character.toString(c) : String.format(Locale.ROOT, "\\u%04x", c));
            });
    return out.append('"').toString();
  }
}
