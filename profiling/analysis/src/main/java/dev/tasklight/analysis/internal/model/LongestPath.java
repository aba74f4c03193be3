package dev.tasklight.analysis.internal.model;

import dev.tasklight.analysis.internal.metrics.TemplateTimes;

import dev.tasklight.analysis.internal.graph.Completeness;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.LongestChain;
import dev.tasklight.analysis.internal.store.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The longest chain of dependencies, by task time.
 *
 * @param complete false if part of the graph is missing, so that the true span may be longer
 * @param parallelism all task time over the span: more workers than this cannot be kept busy
 * @param byTemplate the span's length by template, largest first
 * @param tasks its first tasks
 */
public record LongestPath(
    long lengthNs,
    boolean complete,
    double parallelism,
    long taskCount,
    Map<String, Long> byTemplate,
    List<TaskRef> tasks) {

  public static LongestPath of(ExecutedGraph graph) {
    try (LongestChain chain = new LongestChain(graph);
        Longs tasks = new Longs(graph.scratch())) {
      chain.forEachTask(tasks::add);
      TemplateTimes times = new TemplateTimes(graph);
      List<TaskRef> listed = new ArrayList<>();
      for (long i = tasks.size() - 1; i >= 0; i--) {
        times.add(tasks.get(i), graph.durationNs(tasks.get(i)));
        if (listed.size() < Report.MOST_LISTED) {
          listed.add(TaskRef.of(graph, tasks.get(i)));
        }
      }
      double parallelism = chain.lengthNs() == 0 ? 0 : (double) graph.taskNs() / chain.lengthNs();
      return new LongestPath(
          chain.lengthNs(),
          Completeness.of(graph),
          parallelism,
          tasks.size(),
          times.largestFirst(),
          listed);
    }
  }
}
