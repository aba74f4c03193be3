package dev.tasklight.analysis.internal.export;

import dev.tasklight.analysis.internal.render.Json;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.TimelineSink;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.support.CallTree;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The tree of tasks and regions, with its times on each rank, in Caliper's json-split layout. */
public final class HatchetExporter implements Exporter {
  private static final List<String> COLUMNS =
      List.of("path", "mpi.rank", "count", "sum#time.duration", "inclusive#sum#time.duration");

  private record Name(String label, Slice.Kind kind) {}

  @Override
  public void write(ExportDriver driver, Path output) throws IOException {
    Trace trace = driver.selection().trace();
    CallTree<Name> tree = new CallTree<>();
    driver.playSlices(
        EnumSet.of(Slice.Kind.TASK, Slice.Kind.REGION),
        new Calls(trace.threads().stream().map(thread -> tree.cursor(thread.rank())).toList()));
    // Any other key of the document is metadata.
    Map<String, Object> document = new LinkedHashMap<>(trace.metadata());
    document.put("mpi.world.size", trace.ranks().size());
    document.put("columns", COLUMNS);
    document.put(
        "column_metadata",
        COLUMNS.stream().map(column -> Map.of("is_value", !column.equals("path"))).toList());
    document.put("nodes", tree.nodes().stream().map(HatchetExporter::describe).toList());
    document.put("data", tree.nodes().stream().flatMap(HatchetExporter::rows).toList());
    OutputFile.text(output, out -> Json.write(document, out));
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

  private static Stream<List<Number>> rows(CallTree<Name>.Node node) {
    return node.ranks().stream()
        .map(
            rank ->
                List.of(
                    node.index(),
                    rank,
                    node.calls(rank),
                    BigDecimal.valueOf(node.exclusiveNs(rank), 9),
                    BigDecimal.valueOf(node.inclusiveNs(rank), 9)));
  }

  private record Calls(List<CallTree<Name>.Cursor> cursors) implements TimelineSink {
    @Override
    public void begin(TracedThread thread, Slice slice) {
      cursors.get(thread.index()).enter(new Name(slice.name(), slice.kind()), slice.beginNs());
    }

    @Override
    public void end(TracedThread thread, long timeNs, Slice slice, Ending ending) {
      cursors.get(thread.index()).leave(timeNs);
    }
  }
}
