package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.graph.WaitChain;
import dev.tasklight.analysis.internal.model.Wait;
import dev.tasklight.analysis.internal.store.Longs;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The stretches of the critical path, in a table off the heap. The latest is the first row. */
final class PathSteps {
  private static final int BEGIN = 0;
  private static final int END = 1;
  private static final int NODE = 2;
  private static final int KIND = 3;
  private static final int ROW_LONGS = 4;
  private static final Wait[] KINDS = Wait.values();

  /** All the time that the path spent in one way, and the longest stretch of it. */
  record Total(long ns, Part.Step longest) {}

  private final ExecutedGraph graph;
  private final Lanes lanes;
  private final Longs rows;

  @SuppressWarnings("EnumOrdinal") // Never stored beyond this process.
  PathSteps(ExecutedGraph graph, Lanes lanes) {
    this.graph = graph;
    this.lanes = lanes;
    Longs table = new Longs(graph.scratch());
    WaitChain.criticalPath(
        graph,
        (kind, node, fromNs, toNs) -> {
          long row = table.extend(ROW_LONGS);
          table.set(row + BEGIN, fromNs);
          table.set(row + END, toNs);
          table.set(row + NODE, node);
          table.set(row + KIND, kind.ordinal());
          return true;
        });
    rows = table;
  }

  long count() {
    return rows.size() / ROW_LONGS;
  }

  Stream<Part.Step> latestFirst() {
    return LongStream.range(0, count()).mapToObj(this::describe);
  }

  List<Total> totals() {
    Map<Wait, Total> totals = new EnumMap<>(Wait.class);
    latestFirst()
        .forEach(step -> totals.merge(step.kind(), new Total(length(step), step), PathSteps::sum));
    return List.copyOf(totals.values());
  }

  private static Total sum(Total one, Total other) {
    Total longer = length(other.longest()) > length(one.longest()) ? other : one;
    return new Total(one.ns() + other.ns(), longer.longest());
  }

  private static long length(Part.Step step) {
    return step.endNs() - step.beginNs();
  }

  Part.Step describe(long row) {
    long own = get(row, NODE);
    // The page shows an await as its task.
    long node = graph.kind(own) == NodeKind.AWAIT ? graph.taskOf(own) : own;
    return new Part.Step(
        KINDS[(int) get(row, KIND)],
        get(row, BEGIN),
        get(row, END),
        node,
        lanes.of(graph.thread(node)));
  }

  private long get(long row, int column) {
    return rows.get(row * ROW_LONGS + column);
  }
}
