package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.model.Distribution;
import dev.tasklight.analysis.internal.model.LoopStats;
import dev.tasklight.analysis.internal.model.RegionStats;
import dev.tasklight.analysis.internal.model.Report;

import dev.tasklight.analysis.internal.graph.Labels;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;

/** The pass that builds the tree of regions and times the iterations of loops. */
public final class RegionTally implements TraceVisitor {
  private final Labels labels;
  private final Node root = new Node(new Name("", false));
  private final List<Deque<Frame>> stacks = new ArrayList<>();
  private final Map<String, Loop> loops = new LinkedHashMap<>();
  private long firstBeginNs = Long.MAX_VALUE;
  private long lastEndNs;

  private record Frame(Node node, long beginNs) {}

  /** A region may be called as a template is, and is still another thing. */
  private record Name(String text, boolean template) {}

  private static final class Node {
    private final Name name;
    private final Map<Name, Node> children = new LinkedHashMap<>();
    private final Map<Integer, long[]> byRank = new HashMap<>();
    private long calls;

    Node(Name name) {
      this.name = name;
    }

    LongSummaryStatistics inclusive() {
      return byRank.values().stream().mapToLong(ns -> ns[0]).summaryStatistics();
    }
  }

  private static final class Loop {
    private final Distribution.Builder durations = new Distribution.Builder();
    private final Map<Long, Long> iterations = new TreeMap<>();
    private long slowest;
    private long slowestNs = -1;

    void add(long iteration, long ns) {
      durations.add(ns);
      if (iterations.size() < Report.MOST_LISTED || iterations.containsKey(iteration)) {
        iterations.merge(iteration, ns, Math::max);
      }
      if (ns > slowestNs) {
        slowest = iteration;
        slowestNs = ns;
      }
    }
  }

  public RegionTally(Trace trace) {
    labels = new Labels(trace);
    trace.threads().forEach(thread -> stacks.add(new ArrayDeque<>()));
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    enter(thread, timeNs, labels.of(task.template()), true);
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    leave(thread, timeNs);
  }

  @Override
  public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
    firstBeginNs = Math.min(firstBeginNs, timeNs);
    enter(thread, timeNs, region.name(), false);
  }

  @Override
  public void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
    lastEndNs = timeNs;
    long durationNs = leave(thread, timeNs);
    if (region.kind() == TracedRegion.Kind.LOOP && ending == Ending.NORMAL) {
      loops.computeIfAbsent(region.name(), fresh -> new Loop()).add(iteration, durationNs);
    }
  }

  private void enter(TracedThread thread, long timeNs, String name, boolean template) {
    Deque<Frame> stack = stacks.get(thread.index());
    Node parent = stack.isEmpty() ? root : stack.element().node();
    stack.push(
        new Frame(parent.children.computeIfAbsent(new Name(name, template), Node::new), timeNs));
  }

  private long leave(TracedThread thread, long timeNs) {
    Frame frame = stacks.get(thread.index()).pop();
    frame.node().calls++;
    frame.node().byRank.computeIfAbsent(thread.rank(), fresh -> new long[1])[0] +=
        timeNs - frame.beginNs();
    return timeNs - frame.beginNs();
  }

  public long startNs() {
    return Math.min(firstBeginNs, lastEndNs);
  }

  public long wallNs() {
    return lastEndNs - startNs();
  }

  public List<RegionStats> regions() {
    record Visit(Node node, String path, int depth) {}
    List<RegionStats> all = new ArrayList<>();
    // No recursion: a recursive method's regions may nest as deep as the stack allowed it.
    Deque<Visit> toVisit = new ArrayDeque<>(List.of(new Visit(root, "", -1)));
    while (!toVisit.isEmpty()) {
      Visit visit = toVisit.pop();
      Node node = visit.node();
      List<Node> children = new ArrayList<>(node.children.values());
      Collections.reverse(children);
      long insideNs = 0;
      for (Node child : children) {
        insideNs += child.inclusive().getSum();
        toVisit.push(
            new Visit(
                child,
                visit.depth() < 0 ? child.name.text() : visit.path() + "/" + child.name.text(),
                visit.depth() + 1));
      }
      if (visit.depth() >= 0 && !(node.name.template() && children.isEmpty())) {
        LongSummaryStatistics time = node.inclusive();
        all.add(
            new RegionStats(
                visit.path(),
                node.name.text(),
                visit.depth(),
                node.name.template(),
                node.calls,
                time.getSum(),
                time.getSum() - insideNs,
                time.getMin(),
                time.getMax()));
      }
    }
    return all;
  }

  public List<LoopStats> loops() {
    List<LoopStats> all = new ArrayList<>();
    loops.forEach(
        (name, loop) ->
            all.add(
                new LoopStats(
                    name,
                    loop.durations.build(),
                    loop.slowest,
                    loop.iterations.entrySet().stream()
                        .map(each -> new LoopStats.Iteration(each.getKey(), each.getValue()))
                        .toList())));
    return all;
  }
}
