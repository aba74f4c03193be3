package dev.tasklight.analysis.internal.report;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Some time for each template. */
final class TemplateTimes {
  private final ExecutedGraph graph;
  private final long[] times;

  TemplateTimes(ExecutedGraph graph) {
    this.graph = graph;
    times = new long[graph.selection().trace().templates().size()];
  }

  void add(long task, long ns) {
    times[graph.template(task).index()] += ns;
  }

  Map<String, Long> largestFirst() {
    Map<String, Long> sorted = new LinkedHashMap<>();
    graph.selection().trace().templates().stream()
        .filter(template -> times[template.index()] > 0)
        .sorted(Comparator.comparingLong(template -> -times[template.index()]))
        .forEach(template -> sorted.put(graph.labels().of(template), times[template.index()]));
    return sorted;
  }
}
