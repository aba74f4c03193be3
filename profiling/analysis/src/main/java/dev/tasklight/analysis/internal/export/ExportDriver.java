package dev.tasklight.analysis.internal.export;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.Timeline;
import dev.tasklight.analysis.internal.timeline.TimelineSink;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.TraceVisitor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a window of a trace for an {@link Exporter}, which only has to encode it. The graph costs a
 * read of its own and memory for every task, so it is built only if the exporter asks for something
 * that needs it.
 */
public final class ExportDriver {
  private final Selection selection;
  private final Scratch scratch;
  private @Nullable ExecutedGraph graph;

  private ExportDriver(Selection selection, Scratch scratch) {
    this.selection = selection;
    this.scratch = scratch;
  }

  public static void export(Exporter exporter, Selection selection, Path output)
      throws IOException {
    try (Scratch scratch = new Scratch()) {
      exporter.write(new ExportDriver(selection, scratch), output);
    }
  }

  public Selection selection() {
    return selection;
  }

  /** Off-heap memory that lasts until the export ends. */
  public Scratch scratch() {
    return scratch;
  }

  /** The graph. The first call builds it, in a read that the given passes share. */
  public ExecutedGraph graph(TraceVisitor... passes) throws IOException {
    if (graph == null) {
      graph = ExecutedGraph.read(selection, scratch, passes);
    }
    return graph;
  }

  /** Plays the whole timeline. Pairing the ends of messages and numbering tasks needs the graph. */
  public void play(Set<Slice.Kind> wanted, TimelineSink sink) throws IOException {
    Timeline.play(selection, graph(), wanted, sink);
  }

  /** Plays the timeline without its messages and the numbers of its tasks, and builds no graph. */
  public void playSlices(Set<Slice.Kind> wanted, TimelineSink sink) throws IOException {
    Timeline.play(selection, null, wanted, sink);
  }
}
