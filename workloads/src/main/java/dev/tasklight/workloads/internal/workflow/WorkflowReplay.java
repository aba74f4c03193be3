package dev.tasklight.workloads.internal.workflow;

import dev.tasklight.Codecs;
import dev.tasklight.Edge;
import dev.tasklight.Gather;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.Task;
import dev.tasklight.Template;
import dev.tasklight.World;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import dev.tasklight.workloads.internal.harness.Timing;
import dev.tasklight.workloads.internal.workflow.Workflow.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * A graph built from data: a template per kind of step, and an edge per pair of kinds that meet.
 * Each task tells its children when it would end on unlimited workers, so the last to end gives the
 * workflow's span, which is checked against a sequential pass.
 */
public final class WorkflowReplay implements Program {
  record Key(String id) {}

  /** A template with its input, and its edges by their targets' names. */
  private record Kind(
      Template<Key> template, Gather<Key, Double> parents, Map<String, Edge<Key, Double>> edges) {}

  @Parameters(paramLabel = "FILE.json")
  private String file = "";

  @Option(names = "--scale")
  @Between(min = 0, max = 1000)
  private double scale = 0.001;

  private final Map<String, Kind> kinds = new HashMap<>();
  private final DoubleAccumulator latestEnd = new DoubleAccumulator(Math::max, 0);
  private final LongAdder received = new LongAdder();
  private @Nullable Workflow loaded;

  @Override
  public void load(World world) {
    loaded = WfFormat.read(file);
  }

  @Override
  public Results run(World world) {
    Workflow workflow = Objects.requireNonNull(loaded);
    Graph g = world.graph("workflow");
    for (Step step : workflow.steps()) {
      kinds.computeIfAbsent(step.template, name -> declare(g, name, workflow));
      for (Step parent : step.parents.keySet()) {
        Kind from = kind(parent);
        from.edges()
            .computeIfAbsent(step.template, name -> from.template().edgeTo(kind(step).parents()));
      }
    }
    for (Kind kind : kinds.values()) {
      kind.template().body((k, t) -> replay(workflow.step(k.id()), t));
    }

    try (Run run = g.start()) {
      Runnable invokeRoots =
          () ->
              workflow.steps().stream()
                  .filter(step -> step.parents.isEmpty())
                  .forEach(step -> run.invoke(kind(step).template(), new Key(step.id)));
      Timing timing = Timing.seededByRankZero(world, run, 1, invokeRoots);
      double span = world.allReduce(latestEnd.get(), Codecs.DOUBLE, Math::max);
      long dependencies = world.allReduce(received.sum(), Codecs.LONG, Long::sum);
      return Results.of(world, run, timing.totalNs())
          .put("dependencies", dependencies)
          .put("recorded_work", "%.3f", workflow.work())
          .put("recorded_span", "%.3f", span)
          .requireTasks(workflow.steps().size())
          .requireEqual("the number of dependencies", dependencies, workflow.dependencies())
          .require(
              Math.abs(span - workflow.span()) <= 1e-9 * span,
              "the span should be " + workflow.span());
    }
  }

  /** The step with the longest way still to go runs first. */
  private static Kind declare(Graph g, String name, Workflow workflow) {
    var template =
        g.template(name, Key.class)
            .priority(k -> Math.round(1e3 * workflow.secondsToEnd(workflow.step(k.id()))));
    var parents =
        template.gathers("parents", Codecs.DOUBLE, k -> workflow.step(k.id()).parents.size());
    return new Kind(template, parents, new HashMap<>());
  }

  private void replay(Step step, Task t) {
    sleep(step.seconds * scale);
    List<Double> parentEnds = kind(step).parents().get(t);
    double end = parentEnds.stream().reduce(0.0, Math::max) + step.seconds;
    for (Step child : step.children) {
      int slot = Objects.requireNonNull(child.parents.get(step));
      Objects.requireNonNull(kind(step).edges().get(child.template))
          .send(t, new Key(child.id), slot, end);
    }
    received.add(parentEnds.size());
    latestEnd.accumulate(end);
  }

  private Kind kind(Step step) {
    return Objects.requireNonNull(kinds.get(step.template));
  }

  /** Thread.sleep would round to milliseconds. */
  private static void sleep(double seconds) {
    long beginNs = System.nanoTime();
    long lengthNs = (long) (seconds * 1e9);
    for (long left = lengthNs; left > 0; left = lengthNs - (System.nanoTime() - beginNs)) {
      LockSupport.parkNanos(left);
    }
  }
}
