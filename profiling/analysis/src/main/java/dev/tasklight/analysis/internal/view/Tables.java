package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedTemplate;
import java.util.List;

/**
 * Every item of a run's timeline, in a summary file. Tasks, messages and links are numbered by
 * their nodes in the graph.
 *
 * @param placed the templates, in the page's order
 * @param steps of the critical path, latest first
 * @param keyRanges a row for each block of {@code tasks}
 */
record Tables(
    List<TracedTemplate> placed,
    Table<Part.Task> tasks,
    Table<Part.Message> messages,
    Table<Part.Step> steps,
    Table<Part.Span> spans,
    Table<Links> links,
    Table<List<KeyRange>> keyRanges) {

  /** Writes the tables, and returns the directory that {@link #open} needs. */
  static byte[] write(BlockFile file, Parts run) {
    ExecutedGraph graph = run.graph;
    List<TracedTemplate> placed = run.templates.placed();
    BlockWriter directory = new BlockWriter();
    directory.list(placed, template -> directory.number(template.index()));
    Table.write(
        file,
        RowFormat.ofTasks(placed),
        graph.size(),
        node -> graph.isTask(node) ? run.details.task(node) : null,
        directory);
    Table.write(
        file,
        RowFormat.MESSAGE,
        graph.size(),
        node -> graph.kind(node) == NodeKind.MESSAGE ? run.details.message(node) : null,
        directory);
    Table.write(file, RowFormat.STEP, run.path.count(), run.path::describe, directory);
    Table.write(file, RowFormat.SPAN, run.spans.count(), run.spans::describe, directory);
    try (LinkFinder links = new LinkFinder(graph, run.details)) {
      Table.write(file, RowFormat.LINKS, graph.size(), links::of, directory);
    }
    Table.write(
        file,
        RowFormat.KEY_RANGES,
        Table.blocksFor(graph.size()),
        block -> KeyRange.inBlock(block, graph, run.templates),
        directory);
    return directory.toArray();
  }

  static Tables open(BlockFile file, byte[] directory, Trace trace) {
    BlockReader in = new BlockReader(directory);
    List<TracedTemplate> placed = in.list(() -> trace.templates().get(in.integer()));
    return new Tables(
        placed,
        new Table<>(file, RowFormat.ofTasks(placed), in),
        new Table<>(file, RowFormat.MESSAGE, in),
        new Table<>(file, RowFormat.STEP, in),
        new Table<>(file, RowFormat.SPAN, in),
        new Table<>(file, RowFormat.LINKS, in),
        new Table<>(file, RowFormat.KEY_RANGES, in));
  }
}
