package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.analysis.internal.graph.NodeBatch.Column;
import dev.tasklight.analysis.internal.model.Distribution;
import dev.tasklight.analysis.internal.model.TaskRef;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.TracedTemplate;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Adds up the tasks of each template. */
public final class TemplateTally {
  private static final int MOST_OUTLIERS = 5;
  private static final int OUTLIER_FACTOR = 3;
  private static final int FEWEST_TASKS_FOR_WARM_UP = 20;

  private final ExecutedGraph graph;
  private final Distribution.Builder durations = new Distribution.Builder();
  private final Distribution.Builder delays = new Distribution.Builder();
  private final PriorityQueue<Long> longest;
  private final long earlyCount;
  private long shortestKeptNs = -1;
  private long count;
  private long totalNs;
  private long wholeNs;
  private long earlyNs;

  private TemplateTally(ExecutedGraph graph, long tasks) {
    this.graph = graph;
    longest = new PriorityQueue<>(Comparator.comparingLong(graph::durationNs));
    earlyCount = tasks < FEWEST_TASKS_FOR_WARM_UP ? 0 : tasks / 5;
  }

  /** The templates that ran a task, by falling total time. */
  public static List<TemplateStats> of(
      ExecutedGraph graph,
      CounterTally counters,
      BodyTimes bodies,
      ProcessTally process,
      StackTally stacks) {
    List<TracedTemplate> ran =
        graph.trace().templates().stream().filter(each -> graph.taskCount(each) > 0).toList();
    TemplateTally[] tallies = new TemplateTally[graph.trace().templates().size()];
    ran.forEach(each -> tallies[each.index()] = new TemplateTally(graph, graph.taskCount(each)));
    try (Arrivals arrivals = new Arrivals(graph)) {
      graph.forEachBatch(batch -> add(batch, tallies, arrivals), Column.TIMES, Column.INPUTS);
    }
    return ran.stream()
        .map(
            each ->
                tallies[each.index()].result(
                    each, counters.addedBy(each), bodies.of(each), process, stacks))
        .sorted(Comparator.comparingLong(TemplateStats::totalNs).reversed())
        .toList();
  }

  private static void add(NodeBatch batch, TemplateTally[] tallies, Arrivals arrivals) {
    for (int at = 0; at < batch.size(); at++) {
      if (batch.isTask(at)) {
        tallies[batch.template(at)].add(batch, at, arrivals);
      }
    }
  }

  private void add(NodeBatch batch, int at, Arrivals arrivals) {
    long durationNs = batch.durationNs(at);
    totalNs += durationNs;
    if (count++ < earlyCount) {
      earlyNs += durationNs;
    }
    if (!batch.hasLostInput(at)) {
      delays.add(batch.beginNs(at) - arrivals.ofTask(batch, at));
    }
    if (batch.isWhole(at)) {
      wholeNs += durationNs;
      durations.add(durationNs);
      if (durationNs > shortestKeptNs) {
        keepAmongLongest(batch.node(at));
      }
    }
  }

  private void keepAmongLongest(long task) {
    longest.add(task);
    if (longest.size() > MOST_OUTLIERS) {
      shortestKeptNs = graph.durationNs(longest.remove());
    }
  }

  private TemplateStats result(
      TracedTemplate template,
      Map<String, BigInteger> counters,
      BodyTime sums,
      ProcessTally process,
      StackTally stacks) {
    // A task is measured as a whole, which says nothing of the part that a window cuts out.
    BodyTime body = 2 * wholeNs < totalNs ? BodyTime.ZERO : sums;
    Distribution duration = durations.build();
    List<TaskRef> outliers =
        longest.stream()
            .filter(task -> graph.durationNs(task) > OUTLIER_FACTOR * duration.p50Ns())
            .map(graph::describe)
            .sorted(Comparator.comparingLong(TaskRef::durationNs).reversed())
            .toList();
    long usualNs = Math.round((double) (totalNs - earlyNs) / (count - earlyCount) * earlyCount);
    Set<Measurement.Kind> measured = graph.trace().measured();
    boolean backlog = measured.contains(Measurement.Kind.BACKLOG);
    return new TemplateStats(
        template.name(),
        template.graph(),
        graph.labels().of(template),
        count,
        totalNs,
        duration,
        delays.build(),
        outliers,
        earlyNs > 2 * usualNs ? earlyNs - usualNs : 0,
        counters,
        partNs(body, BodyTime::cpuNs),
        measured.contains(Measurement.Kind.CORE_WAIT) ? partNs(body, BodyTime::starvedNs) : null,
        partNs(body, BodyTime::lockNs),
        partNs(body, BodyTime::blockedNs),
        partNs(body, BodyTime::gcNs),
        body.tasks() == 0
            ? null
            : Math.round((double) body.allocatedBytes() * count / body.tasks()),
        backlog ? process.peakReady(template) : null,
        backlog ? process.peakWaiting(template) : null,
        backlog ? process.peakBytes(template) : null,
        stacks.methodsOf(template),
        stacks.locksOf(template));
  }

  /** Sums are written now and then, so those of a window are scaled to the tasks that it holds. */
  private @Nullable Long partNs(BodyTime body, ToLongFunction<BodyTime> part) {
    return body.tasks() == 0 ? null : Math.round(body.fraction(part) * totalNs);
  }
}
