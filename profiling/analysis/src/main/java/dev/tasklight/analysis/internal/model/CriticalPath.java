package dev.tasklight.analysis.internal.model;

import dev.tasklight.analysis.internal.metrics.TemplateTimes;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.graph.WaitChain;
import dev.tasklight.analysis.internal.graph.WaitChain.Wait;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What this run really waited for: from its last task back, each time to the input that came last.
 * The parts add up to the length, which is the wall time less what the trace cannot explain.
 *
 * @param seedingNs waiting for the user's thread, and for fences to return
 * @param byTemplate the compute time by template, largest first
 * @param steps its first steps
 */
public record CriticalPath(
    long lengthNs,
    boolean complete,
    long computeNs,
    long queueNs,
    long transferNs,
    long seedingNs,
    long gateNs,
    long stepCount,
    Map<String, Long> byTemplate,
    List<Step> steps) {

  /**
   * A stretch of the path.
   *
   * @param template with {@code key}, the task that ran, queued or was held back
   * @param edge what a message was sent on
   */
  public record Step(
      Wait kind,
      long beginNs,
      long ns,
      int rank,
      @Nullable String template,
      @Nullable Map<String, Object> key,
      @Nullable String edge) {}

  private record Stretch(Wait kind, long node, long fromNs, long toNs) {}

  public static CriticalPath of(ExecutedGraph graph) {
    Walk walk = new Walk(graph);
    WaitChain.criticalPath(graph, walk);
    return new CriticalPath(
        graph.wallNs() - walk.timeIn(Wait.UNKNOWN),
        walk.timeIn(Wait.UNKNOWN) == 0,
        walk.timeIn(Wait.COMPUTE),
        walk.timeIn(Wait.QUEUE),
        walk.timeIn(Wait.TRANSFER),
        walk.timeIn(Wait.SEEDING) + walk.timeIn(Wait.FENCE),
        walk.timeIn(Wait.GATE),
        walk.count,
        walk.compute.largestFirst(),
        walk.earliest.stream().map(stretch -> step(graph, stretch)).toList());
  }

  private static Step step(ExecutedGraph graph, Stretch stretch) {
    long node = stretch.node();
    boolean isTask = graph.isTask(node);
    boolean isMessage = graph.kind(node) == NodeKind.MESSAGE;
    return new Step(
        stretch.kind(),
        stretch.fromNs(),
        stretch.toNs() - stretch.fromNs(),
        graph.rank(node),
        isTask ? graph.labels().of(graph.template(node)) : null,
        isTask ? graph.key(node) : null,
        isMessage ? graph.labels().of(graph.edge(node), graph.messageKind(node)) : null);
  }

  private static final class Walk implements WaitChain.Sink {
    private final Map<Wait, long[]> times = new EnumMap<>(Wait.class);
    private final Deque<Stretch> earliest = new ArrayDeque<>();
    private final TemplateTimes compute;
    private long count;

    Walk(ExecutedGraph graph) {
      compute = new TemplateTimes(graph);
    }

    @Override
    public boolean accept(Wait kind, long node, long fromNs, long toNs) {
      times.computeIfAbsent(kind, fresh -> new long[1])[0] += toNs - fromNs;
      if (kind == Wait.COMPUTE) {
        compute.add(node, toNs - fromNs);
      }
      Stretch next = earliest.peekFirst();
      if (next != null && next.kind() == kind && next.node() == node) {
        earliest.push(new Stretch(kind, node, fromNs, earliest.pop().toNs()));
      } else if (kind == Wait.COMPUTE || fromNs < toNs) {
        earliest.push(new Stretch(kind, node, fromNs, toNs));
        if (++count > Report.MOST_LISTED) {
          earliest.removeLast();
        }
      }
      return true;
    }

    long timeIn(Wait kind) {
      return times.getOrDefault(kind, new long[1])[0];
    }
  }
}
