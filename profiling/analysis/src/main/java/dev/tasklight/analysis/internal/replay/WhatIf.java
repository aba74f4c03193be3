package dev.tasklight.analysis.internal.replay;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.support.Quantities;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Changes to a run, whose effect is wanted.
 *
 * @param workers on each rank
 * @param speedups how many times faster each of some templates is
 * @param longestPathFirst whether the task with the longest path to the end always goes first
 * @param balanced whether any rank may run any task
 */
public record WhatIf(
    @Nullable Integer workers,
    Map<String, Double> speedups,
    @Nullable Long latencyNs,
    @Nullable Double bytesPerSecond,
    boolean longestPathFirst,
    boolean balanced) {
  public static final WhatIf NO_CHANGE = new WhatIf(null, Map.of(), null, null, false, false);

  /**
   * Reads the changes as the user typed them.
   *
   * @throws BadRequestException if one is malformed
   */
  public static WhatIf parse(
      @Nullable Integer workers,
      List<String> speedups,
      @Nullable String latency,
      @Nullable String bandwidth,
      @Nullable String priorities,
      boolean balanced) {
    if (priorities != null && !priorities.equals("longest-path")) {
      throw new BadRequestException("--priorities takes longest-path, not '" + priorities + "'");
    }
    if (workers != null && workers < 1) {
      throw new BadRequestException("--workers must be at least 1, not " + workers);
    }
    Map<String, Double> factors = new LinkedHashMap<>();
    for (String speedup : speedups) {
      int equals = speedup.lastIndexOf('=');
      double factor = Quantities.number(speedup.substring(equals + 1)).orElse(0);
      if (equals < 1 || factor == 0) {
        throw new BadRequestException(
            "--speedup takes a template and a positive factor, such as gemm=1.5, not '"
                + speedup
                + "'");
      }
      factors.put(speedup.substring(0, equals), factor);
    }
    return new WhatIf(
        workers,
        factors,
        latency == null
            ? null
            : Quantities.timeNs(latency).orElseThrow(() -> BadRequestException.notATime(latency)),
        bandwidth == null
            ? null
            : Quantities.bytesPerSecond(bandwidth).orElseThrow(() -> notABandwidth(bandwidth)),
        priorities != null,
        balanced);
  }

  private static BadRequestException notABandwidth(String text) {
    String remedy = "give a positive number and a unit, such as 12.5GB/s or 100Gbit/s";
    return new BadRequestException("'" + text + "' is not a bandwidth: " + remedy);
  }

  /**
   * What the replays gave.
   *
   * @param replayedNs with nothing changed: a check that the replay is consistent with the run, and
   *     no bound on the error of a prediction
   * @param complete false if tasks or dependencies may be missing from the trace or the window
   */
  public record Prediction(
      @JsonIgnore WhatIf changes,
      long measuredNs,
      long replayedNs,
      long predictedNs,
      boolean complete) {}

  /**
   * Replays the window's graph with and without the changes.
   *
   * @throws BadRequestException if there is no task, or a template is unknown
   */
  public Prediction predict(Selection selection) throws IOException {
    NetworkFit fit = new NetworkFit(selection);
    try (ExecutedGraph graph = ExecutedGraph.read(selection, new Scratch(), fit)) {
      return predict(graph, fit);
    }
  }

  private Prediction predict(ExecutedGraph graph, NetworkFit fit) {
    if (graph.lastTask() == ExecutedGraph.NONE) {
      throw new BadRequestException("there is no task to replay in this trace or window");
    }
    Scenario changed = scenario(graph, fit);
    try (ReplayPlan plan = new ReplayPlan(graph)) {
      long replayedNs = plan.wallNs(Scenario.measured(graph));
      long predictedNs = equals(NO_CHANGE) ? replayedNs : plan.wallNs(changed);
      return new Prediction(this, graph.wallNs(), replayedNs, predictedNs, graph.isComplete());
    }
  }

  private Scenario scenario(ExecutedGraph graph, NetworkFit fit) {
    List<TracedTemplate> templates = graph.trace().templates();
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
    boolean sameNetwork = latencyNs == null && bytesPerSecond == null;
    return new Scenario(
        workers == null ? 0 : workers,
        balanced,
        false,
        longestPathFirst,
        sameNetwork ? Network.MEASURED : new OtherNetwork(fit, latencyNs, bytesPerSecond),
        task -> graph.durationNs(task) * scales[graph.template(task).index()]);
  }
}
