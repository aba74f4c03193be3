package dev.tasklight.analysis.internal.view;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.LastActivity;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.TaskRef;
import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.trace.Ending;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts {@link Part}s from a run: for the page itself, and for each question that it asks later. */
final class Parts {
  private static final int MOST_TASKS_IN_SUMMARY = 5_000;
  private static final int MOST_SPANS_IN_SUMMARY = 50_000;
  private static final int MOST_BINS = 1 << 15;

  /** A served part is drawn while the user waits, so it is much lighter than a page. */
  private static final long MOST_SERVED_WEIGHT = 60_000;

  private static final int MOST_SERVED_ITEMS = 1_000;
  private static final int SERVED_BINS = 2_048;

  private final ExecutedGraph graph;
  private final Lanes lanes;
  private final Templates templates;
  private final Spans spans;
  private final Details details;
  private final PathSteps path;
  private final TimeIndex nodeIndex;
  private final TimeIndex spanIndex;
  private final Map<Long, Long> latestSearchOfPage = new ConcurrentHashMap<>();
  private @Nullable Longs lastConsumers;

  Parts(ExecutedGraph graph, Lanes lanes, Templates templates, Spans spans) {
    this.graph = graph;
    this.lanes = lanes;
    this.templates = templates;
    this.spans = spans;
    details = new Details(graph, lanes, templates);
    path = new PathSteps(graph, lanes);
    nodeIndex = new TimeIndex(graph.size(), graph::beginNs, graph::endNs);
    spanIndex = new TimeIndex(spans.count(), spans::beginNs, spans::endNs);
  }

  List<PathSteps.Total> pathTotals() {
    return path.totals();
  }

  /** Everything. */
  Part all() {
    List<Part.Dependency> links = new ArrayList<>();
    Dependencies.forEach(
        graph,
        (from, to, input, message) -> links.add(details.dependency(from, to, input, message)));
    return inFull(Long.MIN_VALUE, Long.MAX_VALUE, links);
  }

  /** The whole run in bins, with its longest items, and the tasks that the report names. */
  Part summary(Report report) {
    LongStream longest = longestTasks(Long.MIN_VALUE, Long.MAX_VALUE, MOST_TASKS_IN_SUMMARY);
    Stream<TaskRef> named =
        Stream.concat(
            report.templates().stream().flatMap(template -> template.outliers().stream()),
            report.lastActivity().stream().flatMap(Parts::tasksOf));
    return part(
        LongStream.concat(longest, named.flatMapToLong(this::nodesOf)),
        List.of(),
        List.of(),
        longestSpans(Long.MIN_VALUE, Long.MAX_VALUE, MOST_SPANS_IN_SUMMARY),
        bins(graph.startNs(), graph.startNs() + graph.wallNs(), MOST_BINS),
        0);
  }

  /** A stretch of time, in full if that is light enough. It has no dependencies. */
  Part between(long fromNs, long toNs) {
    long[] weight = {0};
    boolean fits =
        LongStream.concat(
                nodeIndex.overlapping(fromNs, toNs).map(node -> PageBudget.weight(graph, node)),
                spanIndex.overlapping(fromNs, toNs).map(span -> PageBudget.ITEM))
            .allMatch(each -> (weight[0] += each) <= MOST_SERVED_WEIGHT);
    if (fits) {
      return inFull(fromNs, toNs, List.of());
    }
    return part(
        longestTasks(fromNs, toNs, MOST_SERVED_ITEMS),
        List.of(),
        List.of(),
        longestSpans(fromNs, toNs, MOST_TASKS_IN_SUMMARY),
        bins(fromNs, toNs, SERVED_BINS),
        0);
  }

  /** A task or a message, with all that its panel names. */
  Part aroundNode(long node) {
    if (node < 0 || node >= graph.size()) {
      return part(LongStream.empty(), List.of(), List.of(), LongStream.empty(), null, 0);
    }
    List<Part.Dependency> producers = new ArrayList<>();
    List<Part.Dependency> consumers = new ArrayList<>();
    LongStream.Builder nodes =
        LongStream.builder().add(node).add(Dependencies.producer(graph, node));
    if (graph.isTask(node)) {
      nodes.add(details.cause(node)).add(details.causeMessage(node));
      Dependencies.into(graph, node, (from, to, input, by) -> list(producers, from, to, input, by));
    }
    Dependencies.Sink<RuntimeException> ifConsumer =
        (from, to, input, by) -> {
          if (from == node || by == node) {
            list(consumers, from, to, input, by);
          }
        };
    LongStream.rangeClosed(node + 1, lastConsumers().get(node))
        .takeWhile(later -> consumers.size() < MOST_SERVED_ITEMS)
        .filter(graph::isTask)
        .forEach(later -> Dependencies.into(graph, later, ifConsumer));
    List<Part.Dependency> links = Stream.concat(producers.stream(), consumers.stream()).toList();
    links.forEach(link -> nodes.add(link.producer()).add(link.consumer()).add(link.message()));
    return part(nodes.build(), links, List.of(), LongStream.empty(), null, MOST_SERVED_ITEMS);
  }

  Part aroundSpan(long span) {
    LongStream found = LongStream.of(span).filter(id -> id >= 0 && id < spans.count());
    return part(LongStream.empty(), List.of(), List.of(), found, null, 0);
  }

  /**
   * The first tasks and spans whose names hold every pattern. Each open page numbers its searches.
   * A later one ends this one early, since that page no longer wants the answer.
   */
  Part search(long page, long number, List<Pattern> patterns) {
    latestSearchOfPage.merge(page, number, Math::max);
    LongPredicate wanted = any -> latestSearchOfPage.getOrDefault(page, number) == number;
    Predicate<String> matches =
        name -> patterns.stream().allMatch(each -> each.matcher(name).find());
    LongStream tasks =
        LongStream.range(0, graph.size())
            .takeWhile(wanted)
            .filter(node -> graph.isTask(node) && matches.test(details.name(node)))
            .limit(MOST_SERVED_ITEMS);
    LongStream found =
        LongStream.range(0, spans.count())
            .takeWhile(wanted)
            .filter(span -> matches.test(spans.describe(span).name()))
            .limit(MOST_SERVED_ITEMS);
    return part(tasks, List.of(), List.of(), found, null, MOST_SERVED_ITEMS);
  }

  /** For each node, the last task that depends on it. That bounds the search for its consumers. */
  synchronized Longs lastConsumers() {
    if (lastConsumers == null) {
      Longs last = new Longs(graph.scratch(), graph.size());
      Dependencies.forEach(
          graph,
          (producer, consumer, input, message) -> {
            last.set(producer, consumer);
            if (message != NONE) {
              last.set(message, consumer);
            }
          });
      lastConsumers = last;
    }
    return lastConsumers;
  }

  private void list(List<Part.Dependency> links, long from, long to, int input, long message) {
    if (links.size() < MOST_SERVED_ITEMS) {
      links.add(details.dependency(from, to, input, message));
    }
  }

  private Part inFull(long fromNs, long toNs, List<Part.Dependency> links) {
    List<Part.Step> steps = new ArrayList<>(path.overlapping(fromNs, toNs).toList());
    Collections.reverse(steps);
    return part(
        nodeIndex.overlapping(fromNs, toNs),
        links,
        steps,
        spanIndex.overlapping(fromNs, toNs),
        null,
        0);
  }

  private Part part(
      LongStream nodes,
      List<Part.Dependency> links,
      List<Part.Step> steps,
      LongStream spanIds,
      @Nullable Summary summary,
      int limit) {
    long[] all = nodes.filter(node -> node != NONE).sorted().distinct().toArray();
    return new Part(
        LongStream.of(all).filter(graph::isTask).mapToObj(details::task).toList(),
        LongStream.of(all)
            .filter(node -> graph.kind(node) == NodeKind.MESSAGE)
            .mapToObj(details::message)
            .toList(),
        links,
        steps,
        spanIds.mapToObj(spans::describe).toList(),
        summary,
        limit);
  }

  private Summary bins(long fromNs, long toNs, int mostBins) {
    Summary.Builder bins = new Summary.Builder(graph, lanes, fromNs, toNs, mostBins);
    tasksBetween(fromNs, toNs).forEach(task -> bins.addTask(task, templates));
    path.overlapping(fromNs, toNs).forEach(bins::addStep);
    return bins.build();
  }

  /** A task that failed or never ended counts as the longest, however short it was. */
  private LongStream longestTasks(long fromNs, long toNs, int most) {
    return LongestRows.of(
        tasksBetween(fromNs, toNs),
        most,
        task ->
            graph.ending(task) == Ending.FAILED || graph.ending(task) == Ending.CUT_OFF
                ? Long.MAX_VALUE
                : graph.durationNs(task));
  }

  private LongStream longestSpans(long fromNs, long toNs, int most) {
    return LongestRows.of(
        spanIndex.overlapping(fromNs, toNs), most, span -> spans.endNs(span) - spans.beginNs(span));
  }

  private LongStream tasksBetween(long fromNs, long toNs) {
    return nodeIndex.overlapping(fromNs, toNs).filter(graph::isTask);
  }

  private LongStream nodesOf(TaskRef task) {
    return tasksBetween(task.beginNs(), task.beginNs())
        .filter(node -> graph.beginNs(node) == task.beginNs() && graph.rank(node) == task.rank());
  }

  private static Stream<TaskRef> tasksOf(LastActivity rank) {
    return Stream.concat(
        Stream.concat(rank.running().stream(), rank.failed().stream()),
        Stream.ofNullable(rank.lastFinished()));
  }
}
