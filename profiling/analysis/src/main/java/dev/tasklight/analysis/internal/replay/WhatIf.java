package dev.tasklight.analysis.internal.replay;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.tasklight.analysis.internal.graph.Completeness;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.trace.TracedTemplate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Changes to a run, whose effect is wanted.
 *
 * @param workers on each rank
 * @param speedups how many times faster each of some templates is
 */
public record WhatIf(
    @Nullable Integer workers,
    Map<String, Double> speedups,
    @Nullable Long latencyNs,
    @Nullable Double bytesPerSecond) {
  public static final WhatIf NO_CHANGE = new WhatIf(null, Map.of(), null, null);

  /**
   * What the replays gave.
   *
   * @param replayedNs with nothing changed: its distance from {@code measuredNs} is the model's
   *     error
   * @param complete false if tasks or dependencies may be missing from the trace or the window
   */
  public record Prediction(
      @JsonIgnore WhatIf changes,
      long measuredNs,
      long replayedNs,
      long predictedNs,
      boolean complete) {}

  /**
   * Replays the graph with and without the changes.
   *
   * @throws BadRequestException if there is no task, or a template is unknown
   */
  public Prediction predict(ExecutedGraph graph) {
    if (graph.lastTask() == ExecutedGraph.NONE) {
      throw new BadRequestException("there is no task to replay in this trace or window");
    }
    Scenario changed = scenario(graph);
    try (ReplayPlan plan = new ReplayPlan(graph)) {
      long replayedNs = Replay.wallNs(plan, NO_CHANGE.scenario(graph));
      long predictedNs = equals(NO_CHANGE) ? replayedNs : Replay.wallNs(plan, changed);
      return new Prediction(this, graph.wallNs(), replayedNs, predictedNs, Completeness.of(graph));
    }
  }

  private Scenario scenario(ExecutedGraph graph) {
    List<TracedTemplate> templates = graph.selection().trace().templates();
    double[] scales = new double[templates.size()];
    Arrays.fill(scales, 1);
    speedups.forEach(
        (name, speedup) -> {
          List<TracedTemplate> named =
              templates.stream()
                  .filter(t -> name.equals(t.name()) || name.equals(t.graph() + ":" + t.name()))
                  .toList();
          if (named.isEmpty()) {
            throw BadRequestException.noSuch(
                "template", name, templates.stream().map(graph.labels()::of).toList());
          }
          named.forEach(template -> scales[template.index()] = 1 / speedup);
        });
    return new Scenario(
        workers == null ? 0 : workers,
        false,
        false,
        network(graph),
        task -> scales[graph.template(task).index()]);
  }

  private Network network(ExecutedGraph graph) {
    if (bytesPerSecond != null) {
      long baseNs = latencyNs == null ? Network.baseLatencyNs(graph) : Replay.bounded(latencyNs);
      return Network.withLinks(graph, baseNs, bytesPerSecond);
    }
    return latencyNs == null
        ? Network.asMeasured(graph)
        : Network.withLatency(graph, Replay.bounded(latencyNs));
  }
}
