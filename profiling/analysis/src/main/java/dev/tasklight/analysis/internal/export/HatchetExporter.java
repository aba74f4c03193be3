package dev.tasklight.analysis.internal.export;

import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.Timeline;
import dev.tasklight.analysis.internal.timeline.TimelineSink;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.analysis.internal.render.Json;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The tree of tasks and regions, with its times on each rank, in Caliper's json-split layout. */
public final class HatchetExporter implements Exporter {
  private static final List<String> COLUMNS =
      List.of("path", "mpi.rank", "count", "sum#time.duration", "inclusive#sum#time.duration");
  private static final int ROOT = -1;

  @Override
  public void export(Selection selection, Path output) throws IOException {
    Tree tree = new Tree();
    try (ExecutedGraph graph = ExecutedGraph.read(selection)) {
      Timeline.play(graph, EnumSet.of(Slice.Kind.TASK, Slice.Kind.REGION), tree);
    }
    // Any other key of the document is metadata.
    Map<String, Object> document = new LinkedHashMap<>(selection.trace().metadata());
    document.put("mpi.world.size", selection.trace().ranks().size());
    document.put("columns", COLUMNS);
    document.put(
        "column_metadata",
        COLUMNS.stream().map(column -> Map.of("is_value", !column.equals("path"))).toList());
    document.put("nodes", tree.nodes.keySet().stream().map(Node::describe).toList());
    document.put("data", tree.rows());
    OutputFile.text(output, out -> Json.write(document, out));
  }

  private record Node(int parent, String label, Slice.Kind kind) {
    Map<String, Object> describe() {
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("label", label);
      fields.put("column", "path");
      fields.put("kind", kind);
      if (parent != ROOT) {
        fields.put("parent", parent);
      }
      return fields;
    }
  }

  private static final class Times {
    private long calls;
    private long inclusiveNs;
    private long insideNs;
  }

  private static final class Tree implements TimelineSink {
    private final Map<Node, Integer> nodes = new LinkedHashMap<>();
    private final Map<Integer, Deque<Integer>> stacks = new HashMap<>();
    private final SortedMap<Integer, SortedMap<Integer, Times>> byNodeAndRank = new TreeMap<>();

    @Override
    public void begin(TracedThread thread, Slice slice) {
      Deque<Integer> stack = stackOf(thread);
      Node node = new Node(stack.isEmpty() ? ROOT : stack.element(), slice.name(), slice.kind());
      stack.push(nodes.computeIfAbsent(node, fresh -> nodes.size()));
    }

    @Override
    public void end(TracedThread thread, long timeNs, Slice slice, Ending ending) {
      Deque<Integer> stack = stackOf(thread);
      Times own = times(stack.pop(), thread.rank());
      own.calls++;
      own.inclusiveNs += timeNs - slice.beginNs();
      if (!stack.isEmpty()) {
        times(stack.element(), thread.rank()).insideNs += timeNs - slice.beginNs();
      }
    }

    List<List<Number>> rows() {
      List<List<Number>> rows = new ArrayList<>();
      byNodeAndRank.forEach(
          (node, ranks) ->
              ranks.forEach(
                  (rank, times) ->
                      rows.add(
                          List.of(
                              node,
                              rank,
                              times.calls,
                              BigDecimal.valueOf(times.inclusiveNs - times.insideNs, 9),
                              BigDecimal.valueOf(times.inclusiveNs, 9)))));
      return rows;
    }

    private Deque<Integer> stackOf(TracedThread thread) {
      return stacks.computeIfAbsent(thread.index(), fresh -> new ArrayDeque<>());
    }

    private Times times(int node, int rank) {
      return byNodeAndRank
          .computeIfAbsent(node, fresh -> new TreeMap<>())
          .computeIfAbsent(rank, fresh -> new Times());
    }
  }
}
