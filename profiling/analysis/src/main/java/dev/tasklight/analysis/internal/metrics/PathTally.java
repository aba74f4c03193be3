package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.LongestChain;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.graph.WaitChain;
import dev.tasklight.analysis.internal.model.CriticalPath;
import dev.tasklight.analysis.internal.model.LongestPath;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.TaskRef;
import dev.tasklight.analysis.internal.model.Wait;
import dev.tasklight.analysis.internal.store.Longs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Adds up the two paths through a graph: the longest by task time, and the critical one. */
public final class PathTally {
  private record Stretch(Wait kind, long node, long fromNs, long toNs) {}

  private final ExecutedGraph graph;
  private final long[] computeNsOfTemplate;
  private final Map<Wait, long[]> times = new EnumMap<>(Wait.class);

  /** The walk goes back in time, so the latest stretches drop out when there are too many. */
  private final Deque<Stretch> earliest = new ArrayDeque<>();

  private long stretchCount;
  private long routingNs;

  private PathTally(ExecutedGraph graph) {
    this.graph = graph;
    computeNsOfTemplate = new long[graph.trace().templates().size()];
  }

  public static LongestPath longest(ExecutedGraph graph) {
    try (LongestChain chain = new LongestChain(graph);
        Longs tasks = new Longs(graph.scratch())) {
      AwaitTally waits = new AwaitTally(graph);
      PathTally tally = new PathTally(graph);
      chain.forEach(
          (task, countedNs) -> {
            tasks.add(task);
            tally.computeNsOfTemplate[graph.template(task).index()] += countedNs;
          },
          waits::add);
      List<TaskRef> listed = new ArrayList<>();
      for (long i = tasks.size() - 1; i >= 0 && listed.size() < Report.MOST_LISTED; i--) {
        listed.add(graph.describe(tasks.get(i)));
      }
      double parallelism = chain.lengthNs() == 0 ? 0 : (double) graph.taskNs() / chain.lengthNs();
      return new LongestPath(
          chain.lengthNs(),
          graph.isComplete(),
          parallelism,
          tasks.size(),
          tally.computeByTemplate(),
          listed,
          waits.tasks(),
          waits.totalNs());
    }
  }

  public static CriticalPath critical(ExecutedGraph graph) {
    PathTally walk = new PathTally(graph);
    WaitChain.criticalPath(graph, walk::addStretch);
    return new CriticalPath(
        graph.wallNs() - walk.timeIn(Wait.UNKNOWN),
        walk.timeIn(Wait.UNKNOWN) == 0,
        walk.timeIn(Wait.COMPUTE),
        walk.timeIn(Wait.QUEUE),
        walk.routingNs,
        walk.timeIn(Wait.TRANSFER),
        walk.timeIn(Wait.SEEDING) + walk.timeIn(Wait.FENCE),
        walk.timeIn(Wait.GATE),
        walk.timeIn(Wait.AWAIT),
        walk.stretchCount,
        walk.computeByTemplate(),
        walk.earliest.stream().map(walk::step).toList());
  }

  private boolean addStretch(Wait kind, long node, long fromNs, long toNs) {
    times.computeIfAbsent(kind, fresh -> new long[1])[0] += toNs - fromNs;
    if (kind == Wait.COMPUTE) {
      computeNsOfTemplate[graph.template(node).index()] += toNs - fromNs;
    }
    if (kind == Wait.QUEUE && graph.followsRouting(node)) {
      routingNs += toNs - fromNs;
    }
    Stretch next = earliest.peekFirst();
    if (next != null && next.kind() == kind && next.node() == node) {
      earliest.push(new Stretch(kind, node, fromNs, earliest.pop().toNs()));
    } else if (kind == Wait.COMPUTE || fromNs < toNs) {
      earliest.push(new Stretch(kind, node, fromNs, toNs));
      if (++stretchCount > Report.MOST_LISTED) {
        earliest.removeLast();
      }
    }
    return true;
  }

  private long timeIn(Wait kind) {
    return times.getOrDefault(kind, new long[1])[0];
  }

  /** The largest comes first. */
  private Map<String, Long> computeByTemplate() {
    Map<String, Long> sorted = new LinkedHashMap<>();
    graph.trace().templates().stream()
        .filter(each -> computeNsOfTemplate[each.index()] > 0)
        .sorted(Comparator.comparingLong(each -> -computeNsOfTemplate[each.index()]))
        .forEach(each -> sorted.put(graph.labels().of(each), computeNsOfTemplate[each.index()]));
    return sorted;
  }

  private CriticalPath.Step step(Stretch stretch) {
    long node = stretch.node();
    long task = graph.taskOf(node);
    boolean isTask = task != ExecutedGraph.NONE;
    boolean isMessage = graph.kind(node) == NodeKind.MESSAGE;
    return new CriticalPath.Step(
        stretch.kind(),
        stretch.fromNs(),
        stretch.toNs() - stretch.fromNs(),
        graph.rank(node),
        isTask ? graph.labels().of(graph.template(task)) : null,
        isTask ? graph.key(task) : null,
        isMessage ? graph.labels().of(graph.edge(node), graph.messageKind(node)) : null);
  }
}
