package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.LastActivity;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.TaskRef;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The timeline of a run that has been read, and the {@link Part} of it that a page holds. */
final class Parts {
  private static final int MOST_TASKS_IN_SUMMARY = 5_000;
  private static final int MOST_SPANS_IN_SUMMARY = 50_000;
  private static final int MOST_BINS = 1 << 15;
  private static final int MOST_CELLS = 1 << 22;

  final ExecutedGraph graph;
  final Lanes lanes;
  final Templates templates;
  final Spans spans;
  final Details details;
  final PathSteps path;

  Parts(ExecutedGraph graph, Lanes lanes, Templates templates, Spans spans) {
    this.graph = graph;
    this.lanes = lanes;
    this.templates = templates;
    this.spans = spans;
    details = new Details(graph, lanes, templates);
    path = new PathSteps(graph, lanes);
  }

  /** Everything. */
  Part all() {
    List<Part.Dependency> links = new ArrayList<>();
    Dependencies.forEach(
        graph,
        (from, to, input, message) -> links.add(details.dependency(from, to, input, message)));
    List<Part.Step> steps = new ArrayList<>(path.latestFirst().toList());
    Collections.reverse(steps);
    return new Part(
        nodes(NodeKind.TASK).mapToObj(details::task).toList(),
        nodes(NodeKind.MESSAGE).mapToObj(details::message).toList(),
        links,
        steps,
        LongStream.range(0, spans.count()).mapToObj(spans::describe).toList(),
        null,
        Part.Omitted.NOTHING);
  }

  /** The whole run in bins, with its longest items, and the tasks that the report names. */
  Part summary(Report report) {
    LongStream longestTasks =
        LongestRows.of(
            nodes(NodeKind.TASK),
            MOST_TASKS_IN_SUMMARY,
            task -> Part.prominence(graph.ending(task), graph.durationNs(task)));
    LongStream longestSpans =
        LongestRows.of(
            LongStream.range(0, spans.count()),
            MOST_SPANS_IN_SUMMARY,
            span -> spans.endNs(span) - spans.beginNs(span));
    return Part.summarised(
        LongStream.concat(longestTasks, namedBy(report))
            .sorted()
            .distinct()
            .mapToObj(details::task)
            .toList(),
        longestSpans.mapToObj(spans::describe).toList(),
        bins());
  }

  /** Spans get bins only if some are left out. Otherwise the bins need cover only the tasks. */
  private Summary bins() {
    boolean withSpans = spans.count() > MOST_SPANS_IN_SUMMARY;
    long fromNs = withSpans ? graph.selection().fromNs() : graph.startNs();
    long lengthNs = withSpans ? graph.selection().toNs() - fromNs : graph.wallNs();
    int count = Math.max(1, Math.min(MOST_BINS, MOST_CELLS / Bins.rowsOf(graph, lanes, spans)));
    Bins bins = new Bins(lanes.threads().size(), fromNs, lengthNs / count + 1, count);
    graph.forEachTask(
        task ->
            bins.addTask(
                lanes.of(graph.thread(task)),
                templates.place(graph.template(task)),
                graph.beginNs(task),
                graph.endNs(task)));
    path.latestFirst().forEach(bins::add);
    if (withSpans) {
      LongStream.range(0, spans.count()).mapToObj(spans::describe).forEach(bins::add);
    }
    return bins.summary();
  }

  /** The tasks that a report names, and any that began at the same instants. */
  private LongStream namedBy(Report report) {
    long[] beginsNs =
        Stream.concat(
                report.templates().stream().flatMap(template -> template.outliers().stream()),
                report.lastActivity().stream().flatMap(Parts::tasksOf))
            .mapToLong(TaskRef::beginNs)
            .sorted()
            .toArray();
    return nodes(NodeKind.TASK)
        .filter(task -> Arrays.binarySearch(beginsNs, graph.beginNs(task)) >= 0);
  }

  private LongStream nodes(NodeKind kind) {
    return LongStream.range(0, graph.size()).filter(node -> graph.kind(node) == kind);
  }

  private static Stream<TaskRef> tasksOf(LastActivity rank) {
    return Stream.concat(
        Stream.concat(rank.running().stream(), rank.failed().stream()),
        Stream.ofNullable(rank.lastFinished()));
  }
}
