package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedTemplate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The template graph and the durations. Templates are placed by falling time, which picks their
 * colours.
 */
final class Templates {
  private static final int BUCKETS_PER_DECADE = 10;
  private static final int BUCKETS = 19 * BUCKETS_PER_DECADE + 1;

  /** A bar of a histogram. */
  record Bucket(double fromNs, double toNs, long count) {}

  record Template(String name, int defined, boolean sink, long count, List<Bucket> histogram) {}

  /**
   * All that went from one template to another: values and signals, and the messages among them.
   */
  record Edge(int from, int to, long dependencies, long messages, long bytes) {}

  private record Pair(int from, int to) {}

  private final ExecutedGraph graph;
  private final List<TracedTemplate> placed;
  private final int[] places;

  Templates(ExecutedGraph graph, Report report) {
    this.graph = graph;
    Map<String, Long> totalNs = new HashMap<>();
    report.templates().forEach(template -> totalNs.put(template.label(), template.totalNs()));
    placed =
        graph.trace().templates().stream()
            .sorted(
                Comparator.comparingLong(
                    each -> -totalNs.getOrDefault(graph.labels().of(each), 0L)))
            .toList();
    places = new int[placed.size()];
    for (int place = 0; place < places.length; place++) {
      places[placed.get(place).index()] = place;
    }
  }

  List<TracedTemplate> placed() {
    return placed;
  }

  int place(TracedTemplate template) {
    return places[template.index()];
  }

  List<Template> describe() {
    long[][] counts = new long[places.length][BUCKETS];
    for (long node = 0; node < graph.size(); node++) {
      if (graph.isTask(node) && graph.isWhole(node)) {
        counts[place(graph.template(node))][
            (int)
                (BUCKETS_PER_DECADE * Math.log10((double) Math.max(1, graph.durationNs(node))))]++;
      }
    }
    return placed.stream().map(each -> describe(each, counts[place(each)])).toList();
  }

  private Template describe(TracedTemplate template, long[] counts) {
    String name = graph.labels().of(template);
    return new Template(
        name, template.index(), template.sink(), graph.taskCount(template), histogram(counts));
  }

  List<Edge> edges() {
    Map<Pair, long[]> sums = new LinkedHashMap<>();
    Dependencies.forEach(
        graph,
        (producer, consumer, input, message) ->
            sumsOf(sums, graph.template(producer), graph.template(consumer))[0]++);
    for (long node = 0; node < graph.size(); node++) {
      TracedEdge edge = graph.kind(node) == NodeKind.MESSAGE ? graph.edge(node) : null;
      if (edge != null) {
        long[] own = sumsOf(sums, edge.from(), edge.to());
        own[1]++;
        own[2] += graph.bytes(node);
      }
    }
    List<Edge> edges = new ArrayList<>();
    sums.forEach(
        (pair, own) -> edges.add(new Edge(pair.from(), pair.to(), own[0], own[1], own[2])));
    return edges;
  }

  private long[] sumsOf(Map<Pair, long[]> sums, TracedTemplate from, TracedTemplate to) {
    return sums.computeIfAbsent(new Pair(place(from), place(to)), fresh -> new long[3]);
  }

  private static List<Bucket> histogram(long[] counts) {
    return IntStream.range(0, BUCKETS)
        .filter(bucket -> counts[bucket] > 0)
        .mapToObj(bucket -> new Bucket(edgeNs(bucket), edgeNs(bucket + 1), counts[bucket]))
        .toList();
  }

  private static double edgeNs(int bucket) {
    return Math.pow(10, (double) bucket / BUCKETS_PER_DECADE);
  }
}
