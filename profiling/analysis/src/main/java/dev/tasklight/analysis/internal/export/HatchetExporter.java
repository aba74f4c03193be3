package dev.tasklight.analysis.internal.export;

import dev.tasklight.analysis.internal.render.Json;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.TimelineSink;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.support.CallTree;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The tree of tasks and regions, with its times and counters on each rank, in Caliper's json-split
 * layout.
 */
public final class HatchetExporter implements Exporter {
  private static final List<String> COLUMNS =
      List.of("path", "mpi.rank", "count", "sum#time.duration", "inclusive#sum#time.duration");

  private record Name(String label, Slice.Kind kind) {}

  private record Row(int node, int rank) {}

  @Override
  public void write(ExportDriver driver, Path output) throws IOException {
    Trace trace = driver.selection().trace();
    CallTree<Name> tree = new CallTree<>();
    Calls calls = new Calls(trace, tree);
    driver.playSlices(EnumSet.of(Slice.Kind.TASK, Slice.Kind.REGION), calls);
    // Any other key of the document is metadata.
    Map<String, Object> document = new LinkedHashMap<>(setup(driver.selection().ranks()));
    document.putAll(trace.metadata());
    document.put("mpi.world.size", trace.ranks().size());
    List<String> columns = new ArrayList<>(COLUMNS);
    calls.added.keySet().forEach(counter -> columns.add("counter." + counter));
    document.put("columns", columns);
    document.put(
        "column_metadata",
        columns.stream().map(column -> Map.of("is_value", !column.equals("path"))).toList());
    document.put("nodes", tree.nodes().stream().map(HatchetExporter::describe).toList());
    document.put("data", tree.nodes().stream().flatMap(calls::rows).toList());
    OutputFile.text(output, out -> Json.write(document, out));
  }

  /** Where ranks differ, as in their hosts, the values are joined. */
  private static Map<String, String> setup(List<TracedRank> ranks) {
    Map<String, Set<String>> values = new TreeMap<>();
    for (TracedRank rank : ranks) {
      if (rank.state() != TracedRank.State.MISSING) {
        Map<String, String> own = new HashMap<>(rank.setup());
        own.put("workers", Integer.toString(rank.workers()));
        own.forEach(
            (name, value) ->
                values.computeIfAbsent(name, fresh -> new LinkedHashSet<>()).add(value));
      }
    }
    Map<String, String> setup = new LinkedHashMap<>();
    values.forEach((name, all) -> setup.put("setup." + name, String.join(", ", all)));
    return setup;
  }

  private static Map<String, Object> describe(CallTree<Name>.Node node) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("label", node.name().label());
    fields.put("column", "path");
    fields.put("kind", node.name().kind());
    if (node.parent() != null) {
      fields.put("parent", node.parent().index());
    }
    return fields;
  }

  private static final class Calls implements TimelineSink {
    /** For each counter, what the tasks of each row added. Doubles, since a sum may pass 2^63. */
    final Map<String, Map<Row, Double>> added = new TreeMap<>();

    private final CallTree<Name> tree;
    private final List<CallTree<Name>.Cursor> cursors;
    private final List<Deque<CallTree<Name>.Node>> paths = new ArrayList<>();

    Calls(Trace trace, CallTree<Name> tree) {
      this.tree = tree;
      cursors = trace.threads().stream().map(thread -> tree.cursor(thread.rank())).toList();
      trace.threads().forEach(thread -> paths.add(new ArrayDeque<>()));
    }

    @Override
    public void begin(TracedThread thread, Slice slice) {
      Name name = new Name(slice.name(), slice.kind());
      cursors.get(thread.index()).enter(name, slice.beginNs());
      Deque<CallTree<Name>.Node> path = paths.get(thread.index());
      path.push(tree.child(path.peek(), name));
    }

    @Override
    public void end(TracedThread thread, long timeNs, Slice slice, Ending ending) {
      cursors.get(thread.index()).leave(timeNs);
      Row row = new Row(paths.get(thread.index()).pop().index(), thread.rank());
      if (slice.kind() == Slice.Kind.TASK) {
        for (Map.Entry<String, Object> each : slice.results().entrySet()) {
          added
              .computeIfAbsent(each.getKey(), counter -> new HashMap<>())
              .merge(row, ((Number) each.getValue()).doubleValue(), Double::sum);
        }
      }
    }

    Stream<List<Number>> rows(CallTree<Name>.Node node) {
      return node.ranks().stream().map(rank -> row(node, rank));
    }

    private List<Number> row(CallTree<Name>.Node node, int rank) {
      List<Number> cells = new ArrayList<>(List.of(node.index(), rank, node.calls(rank)));
      cells.add(BigDecimal.valueOf(node.exclusiveNs(rank), 9));
      cells.add(BigDecimal.valueOf(node.inclusiveNs(rank), 9));
      added
          .values()
          .forEach(sums -> cells.add(sums.getOrDefault(new Row(node.index(), rank), 0.0)));
      return cells;
    }
  }
}
