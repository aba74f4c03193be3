package dev.tasklight.analysis.internal.model;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.render.Text;
import java.util.Map;

/** One task. */
public record TaskRef(
    String template, Map<String, Object> key, int rank, long beginNs, long durationNs) {
  public static TaskRef of(ExecutedGraph graph, long task) {
    return new TaskRef(
        graph.labels().of(graph.template(task)),
        graph.key(task),
        graph.rank(task),
        graph.beginNs(task),
        graph.durationNs(task));
  }

  /** Such as {@code gemm(m=3, n=1) on rank 2}. */
  public String describe() {
    return Text.task(template, key) + " on rank " + rank;
  }
}
