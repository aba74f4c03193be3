package dev.tasklight.analysis.internal.replay;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.metrics.BodyTimes;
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
 * @param cores for each rank alone; null for those that the ranks had
 * @param speedups how many times faster each of some templates is
 * @param longestPathFirst whether the task with the longest path to the end always goes first
 * @param balanced whether any rank may run any task
 */
public record WhatIf(
    @Nullable Integer workers,
    @Nullable Integer cores,
    Map<String, Double> speedups,
    @Nullable Long latencyNs,
    @Nullable Double bytesPerSecond,
    boolean longestPathFirst,
    boolean balanced) {
  public static final WhatIf NO_CHANGE = new WhatIf(null, null, Map.of(), null, null, false, false);

  /**
   * Reads the changes as the user typed them.
   *
   * @throws BadRequestException if one is malformed
   */
  public static WhatIf parse(
      @Nullable Integer workers,
      @Nullable Integer cores,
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
    if (cores != null && cores < 1) {
      throw new BadRequestException("--cores must be at least 1, not " + cores);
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
        cores,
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
   * @param limits what held the prediction back, or what it could not take into account, in words
   */
  public record Prediction(
      @JsonIgnore WhatIf changes,
      long measuredNs,
      long replayedNs,
      long predictedNs,
      boolean complete,
      List<String> limits) {}

  /**
   * Replays the window's graph with and without the changes.
   *
   * @throws BadRequestException if there is no task, or a template is unknown
   */
  public Prediction predict(Selection selection) throws IOException {
    NetworkFit fit = new NetworkFit(selection);
    BodyTimes bodies = new BodyTimes(selection.trace());
    try (ExecutedGraph graph = ExecutedGraph.read(selection, new Scratch(), fit, bodies);
        ReplayPlan plan = new ReplayPlan(graph)) {
      if (!graph.hasTasks()) {
        throw new BadRequestException("there is no task to replay in this trace or window");
      }
      long replayedNs = plan.wallNs(new Scenario());
      if (equals(NO_CHANGE)) {
        return new Prediction(
            this, graph.wallNs(), replayedNs, replayedNs, graph.isComplete(), List.of());
      }
      SharedResources shared = new SharedResources(graph, bodies, workers, cores);
      long predictedNs = shared.predictNs(plan, scenario(graph, fit), replayedNs);
      return new Prediction(
          this, graph.wallNs(), replayedNs, predictedNs, graph.isComplete(), shared.limits());
    }
  }

  /** What {@code --balance} alone predicts, given the time of a replay with nothing changed. */
  public static long balancedNs(ReplayPlan plan, BodyTimes bodies, long replayedNs) {
    Scenario pooled = new Scenario().with(copy -> copy.pooled = true);
    return new SharedResources(plan.graph(), bodies, null, null)
        .predictNs(plan, pooled, replayedNs);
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
    return new Scenario()
        .scaled(task -> scales[graph.template(task).index()])
        .with(
            copy -> {
              copy.workers = workers == null ? 0 : workers;
              copy.pooled = balanced;
              copy.longestPathFirst = longestPathFirst;
              if (latencyNs != null || bytesPerSecond != null) {
                copy.network = new OtherNetwork(fit, latencyNs, bytesPerSecond);
              }
            });
  }
}
