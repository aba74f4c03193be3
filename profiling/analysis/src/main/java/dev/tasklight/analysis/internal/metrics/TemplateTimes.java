package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Some time for each template. */
public final class TemplateTimes {
  private final ExecutedGraph graph;
  private final long[] times;

  public TemplateTimes(ExecutedGraph graph) {
    this.graph = graph;
    times = new long[graph.selection().trace().templates().size()];
  }

  public void add(long task, long ns) {
    times[graph.template(task).index()] += ns;
  }

  public Map<String, Long> largestFirst() {
    Map<String, Long> sorted = new LinkedHashMap<>();
    graph.selection().trace().templates().stream()
        .filter(template -> times[template.index()] > 0)
        .sorted(Comparator.comparingLong(template -> -times[template.index()]))
        .forEach(template -> sorted.put(graph.labels().of(template), times[template.index()]));
    return sorted;
  }
}
