package dev.tasklight.analysis.internal.export;

import dev.tasklight.analysis.internal.render.Json;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.TimelineSink;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedCounter;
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

  /** What was added to a counter. Doubles, since a sum may pass 2^63. */
  private record Sum(double exclusive, double inclusive) {
    static final Sum ZERO = new Sum(0, 0);

    Sum plus(Sum other) {
      return new Sum(exclusive + other.exclusive, inclusive + other.inclusive);
    }
  }

  /** An open task or region, with what has been added to each counter in it so far. */
  private static final class Call {
    final CallTree<Name>.Node node;
    final Map<String, Sum> sums = new HashMap<>();

    Call(CallTree<Name>.Node node) {
      this.node = node;
    }

    /** The trace gives only a task's total, so its own part is what its regions leave of that. */
    void setTotal(String counter, Number total) {
      double inRegions = sums.getOrDefault(counter, Sum.ZERO).inclusive();
      sums.put(counter, new Sum(total.doubleValue() - inRegions, total.doubleValue()));
    }
  }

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
    for (String counter : calls.added.keySet()) {
      // Hatchet knows an inclusive column by this ending.
      columns.addAll(List.of("counter." + counter, "counter." + counter + " (inc)"));
    }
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
    /** For each counter, what the calls of each row added. */
    final Map<String, Map<Row, Sum>> added = new TreeMap<>();

    private final CallTree<Name> tree;
    private final List<CallTree<Name>.Cursor> cursors;
    private final List<Deque<Call>> paths = new ArrayList<>();

    Calls(Trace trace, CallTree<Name> tree) {
      this.tree = tree;
      cursors = trace.threads().stream().map(thread -> tree.cursor(thread.rank())).toList();
      trace.threads().forEach(thread -> paths.add(new ArrayDeque<>()));
    }

    @Override
    public void begin(TracedThread thread, Slice slice) {
      Name name = new Name(slice.name(), slice.kind());
      cursors.get(thread.index()).enter(name, slice.beginNs());
      Deque<Call> path = paths.get(thread.index());
      path.push(new Call(tree.child(path.isEmpty() ? null : path.element().node, name)));
    }

    @Override
    public void addedInRegion(TracedThread thread, TracedCounter counter, long amount) {
      Call innermost = paths.get(thread.index()).peek();
      if (innermost != null) {
        innermost.sums.merge(counter.name(), new Sum(amount, amount), Sum::plus);
      }
    }

    @Override
    public void end(TracedThread thread, long timeNs, Slice slice, Ending ending) {
      cursors.get(thread.index()).leave(timeNs);
      Call call = paths.get(thread.index()).pop();
      if (slice.kind() == Slice.Kind.TASK) {
        slice.results().forEach((counter, total) -> call.setTotal(counter, (Number) total));
      }
      Row row = new Row(call.node.index(), thread.rank());
      Call outer = paths.get(thread.index()).peek();
      call.sums.forEach(
          (counter, sum) -> {
            added.computeIfAbsent(counter, fresh -> new HashMap<>()).merge(row, sum, Sum::plus);
            if (outer != null) {
              outer.sums.merge(counter, new Sum(0, sum.inclusive()), Sum::plus);
            }
          });
    }

    Stream<List<Number>> rows(CallTree<Name>.Node node) {
      return node.ranks().stream().map(rank -> row(node, rank));
    }

    private List<Number> row(CallTree<Name>.Node node, int rank) {
      List<Number> cells = new ArrayList<>(List.of(node.index(), rank, node.calls(rank)));
      cells.add(BigDecimal.valueOf(node.exclusiveNs(rank), 9));
      cells.add(BigDecimal.valueOf(node.inclusiveNs(rank), 9));
      for (Map<Row, Sum> sums : added.values()) {
        Sum sum = sums.getOrDefault(new Row(node.index(), rank), Sum.ZERO);
        cells.addAll(List.of(sum.exclusive(), sum.inclusive()));
      }
      return cells;
    }
  }
}
