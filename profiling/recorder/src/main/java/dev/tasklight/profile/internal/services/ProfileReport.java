package dev.tasklight.profile.internal.services;

import dev.tasklight.profile.internal.config.ReportOptions.Layout;
import dev.tasklight.profile.internal.config.ReportOptions.Ranks;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.support.CallTree;
import dev.tasklight.trace.internal.support.TextTable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The trees of all ranks as one table, in Caliper's layout, or as JSON. */
public final class ProfileReport {
  private final int ranks;
  private final CallTree<String> tree = new CallTree<>();
  private final Map<Integer, Map<String, BigInteger>> counters = new HashMap<>();
  private final List<Row[]> rowsByRank;

  /** One node of one rank's tree. */
  private record Row(
      int depth, String name, long calls, long inclusiveNs, Map<String, BigInteger> counters) {}

  /** Takes what {@link LiveProfile#writeTo} wrote on each rank. */
  public ProfileReport(List<FieldReader> trees) {
    this(trees.stream().map(ProfileReport::readRows).toArray(Row[][]::new));
  }

  private ProfileReport(Row[]... rowsByRank) {
    this.rowsByRank = List.of(rowsByRank);
    ranks = rowsByRank.length;
    for (int rank = 0; rank < ranks; rank++) {
      List<CallTree<String>.Node> path = new ArrayList<>();
      for (Row row : rowsByRank[rank]) {
        path.subList(row.depth(), path.size()).clear();
        CallTree<String>.Node node =
            tree.child(row.depth() == 0 ? null : path.get(row.depth() - 1), row.name());
        path.add(node);
        node.add(rank, row.calls(), row.inclusiveNs());
        row.counters()
            .forEach(
                (name, added) ->
                    counters
                        .computeIfAbsent(node.index(), unused -> new TreeMap<>())
                        .merge(name, added, BigInteger::add));
      }
    }
  }

  private static Row[] readRows(FieldReader in) {
    List<Row> rows = new ArrayList<>();
    while (in.hasMore()) {
      Row row = new Row(in.id(), in.text(), in.unsigned(), in.unsigned(), new HashMap<>());
      for (int left = in.count(); left > 0; left--) {
        row.counters().put(in.text(), new BigInteger(in.text()));
      }
      rows.add(row);
    }
    return rows.toArray(Row[]::new);
  }

  public String text(Layout layout, Map<String, String> metadata) {
    StringBuilder text = new StringBuilder();
    if (layout.metadata()) {
      TextTable pairs = new TextTable("<", "<");
      metadata.forEach((key, value) -> pairs.row(key + ":", value));
      text.append(pairs);
    }
    if (ranks > 1 && layout.ranks() == Ranks.APART) {
      for (int rank = 0; rank < ranks; rank++) {
        text.append("Rank ").append(rank).append('\n');
        text.append(new ProfileReport(rowsByRank.get(rank)).table(layout));
      }
      return text.toString();
    }
    return text.append(table(layout)).toString();
  }

  public String json(Map<String, String> metadata) {
    StringJoiner pairs = new StringJoiner(", ", "{", "}");
    metadata.forEach((key, value) -> pairs.add(quoted(key) + ": " + quoted(value)));
    StringJoiner regions = new StringJoiner(",\n", "[\n", "\n]");
    for (CallTree<String>.Node node : tree.depthFirst()) {
      regions.add(
          String.format(
              Locale.ROOT,
              "  {\"path\": %s, \"calls\": %d, \"inclusive_ns\": %d, \"exclusive_ns\": %d, \"min_ns\": %d, \"max_ns\": %d}",
              quoted(node.path(name -> name)),
              node.calls(),
              node.inclusiveNs(),
              node.exclusiveNs(),
              minNs(node),
              node.inclusiveNsPerRank().getMax()));
    }
    return "{\"ranks\": "
        + ranks
        + ", \"metadata\": "
        + pairs
        + ", \"regions\": "
        + regions
        + "}\n";
  }

  private TextTable table(Layout layout) {
    long totalNs = Math.max(1, tree.totalNs());
    Map<String, Function<CallTree<String>.Node, String>> columns = new LinkedHashMap<>();
    columns.put("<Path", node -> indentedName(node, layout.maxPathWidth()));
    if (ranks == 1 && layout.ranks() != Ranks.TOGETHER) {
      columns.put("Time (E)", node -> seconds(node.exclusiveNs()));
      columns.put("Time (I)", node -> seconds(node.inclusiveNs()));
      columns.put("Time % (E)", node -> percent(node.exclusiveNs(), totalNs));
      columns.put("Time % (I)", node -> percent(node.inclusiveNs(), totalNs));
    } else {
      columns.put("Min time/rank", node -> seconds(perRankNs(node, layout).getMin()));
      columns.put("Avg time/rank", node -> seconds(perRankNs(node, layout).getSum() / ranks));
      columns.put("Max time/rank", node -> seconds(perRankNs(node, layout).getMax()));
      columns.put("Time %", node -> percent(perRankNs(node, layout).getSum(), totalNs));
    }
    if (layout.calls()) {
      columns.put("Calls", node -> Long.toString(node.calls()));
    }
    if (!counters.isEmpty()) {
      columns.put("<Counters", this::countersWithRates);
    }
    TextTable table = new TextTable(columns.keySet().toArray(String[]::new));
    for (CallTree<String>.Node node : tree.depthFirst()) {
      table.row(columns.values().stream().map(column -> column.apply(node)).toList());
    }
    return table;
  }

  private LongSummaryStatistics perRankNs(CallTree<String>.Node node, Layout layout) {
    return IntStream.range(0, ranks)
        .mapToLong(rank -> layout.inclusive() ? node.inclusiveNs(rank) : node.exclusiveNs(rank))
        .summaryStatistics();
  }

  private String countersWithRates(CallTree<String>.Node node) {
    StringJoiner cell = new StringJoiner(", ");
    double seconds = Math.max(1, node.inclusiveNs()) / 1e9;
    counters
        .getOrDefault(node.index(), Map.of())
        .forEach(
            (name, added) ->
                cell.add(
                    String.format(
                        Locale.ROOT,
                        "%s %d (%.3g/s)",
                        name,
                        added,
                        added.doubleValue() / seconds)));
    return cell.toString();
  }

  /** A name that does not fit loses its middle, as in Caliper. The indent is always kept. */
  private static String indentedName(CallTree<String>.Node node, int width) {
    String indent = "  ".repeat(node.depth());
    String name = node.name();
    int kept = Math.max(2, width - indent.length() - 2);
    if (name.codePointCount(0, name.length()) <= kept + 2) {
      return indent + name;
    }
    return indent
        + name.substring(0, name.offsetByCodePoints(0, kept - kept / 2))
        + "~~"
        + name.substring(name.offsetByCodePoints(name.length(), -(kept / 2)));
  }

  /** A rank that lacks the path counts with no time. */
  private long minNs(CallTree<String>.Node node) {
    return node.ranks().size() < ranks ? 0 : node.inclusiveNsPerRank().getMin();
  }

  private static String seconds(long ns) {
    return String.format(Locale.ROOT, "%.6f", ns / 1e9);
  }

  private static String percent(long ns, long totalNs) {
    return String.format(Locale.ROOT, "%.2f", 100.0 * ns / totalNs);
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
