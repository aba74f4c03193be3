package dev.tasklight.profile.internal.services;

import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.support.CallTree;
import dev.tasklight.trace.internal.support.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** The trees of all ranks as one table, in Caliper's layout, or as JSON. */
public final class ProfileReport {
  private final int ranks;
  private final CallTree<String> tree = new CallTree<>();

  /** Takes what {@link LiveProfile#writeTo} wrote on each rank. */
  public ProfileReport(List<FieldReader> trees) {
    ranks = trees.size();
    for (int rank = 0; rank < ranks; rank++) {
      FieldReader in = trees.get(rank);
      List<CallTree<String>.Node> path = new ArrayList<>();
      while (in.hasMore()) {
        int depth = in.id();
        path.subList(depth, path.size()).clear();
        path.add(tree.child(depth == 0 ? null : path.get(depth - 1), in.text()));
        path.get(depth).add(rank, in.unsigned(), in.unsigned());
      }
    }
  }

  public String text() {
    TextTable table =
        ranks == 1
            ? new TextTable("<Path", "Time (E)", "Time (I)", "Time % (E)", "Time % (I)", "Calls")
            : new TextTable(
                "<Path", "Min time/rank", "Avg time/rank", "Max time/rank", "Time %", "Calls");
    long totalNs = Math.max(1, tree.totalNs());
    tree.depthFirst().forEach(node -> table.row(cells(node, totalNs)));
    return table.toString();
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

  private List<String> cells(CallTree<String>.Node node, long totalNs) {
    String name = "  ".repeat(node.depth()) + node.name();
    String share = percent(node.inclusiveNs(), totalNs);
    String calls = Long.toString(node.calls());
    String mean = seconds(node.inclusiveNs() / ranks);
    return ranks == 1
        ? List.of(
            name,
            seconds(node.exclusiveNs()),
            mean,
            percent(node.exclusiveNs(), totalNs),
            share,
            calls)
        : List.of(
            name,
            seconds(minNs(node)),
            mean,
            seconds(node.inclusiveNsPerRank().getMax()),
            share,
            calls);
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
