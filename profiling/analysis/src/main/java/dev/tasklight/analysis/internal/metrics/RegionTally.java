package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.Labels;
import dev.tasklight.analysis.internal.model.Distribution;
import dev.tasklight.analysis.internal.model.LoopStats;
import dev.tasklight.analysis.internal.model.RegionStats;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.TaskBatch;
import dev.tasklight.trace.internal.support.CallTree;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;

/** The pass that builds the tree of regions and times the iterations of loops. */
public final class RegionTally implements TaskBatch.Visitor {
  private final List<Name> templates;
  private final int ranks;
  private final CallTree<Name> tree = new CallTree<>();
  private final List<CallTree<Name>.Cursor> cursors;
  private final Map<String, Loop> loops = new LinkedHashMap<>();
  private final Map<Integer, Map<String, BigInteger>> countersOfNode = new HashMap<>();
  private long firstBeginNs = Long.MAX_VALUE;
  private long lastEndNs;

  /** A region and a template may have the same name, and are still different nodes of the tree. */
  private record Name(String text, boolean template) {}

  private static final class Loop {
    private final Distribution.Builder durations = new Distribution.Builder();
    private final Map<Long, Long> nsByIteration = new TreeMap<>();
    private long slowest;
    private long slowestNs = -1;

    void add(long iteration, long ns) {
      durations.add(ns);
      if (nsByIteration.size() < Report.MOST_LISTED || nsByIteration.containsKey(iteration)) {
        nsByIteration.merge(iteration, ns, Math::max);
      }
      if (ns > slowestNs) {
        slowest = iteration;
        slowestNs = ns;
      }
    }

    LoopStats result(String name) {
      List<LoopStats.Iteration> iterations = new ArrayList<>();
      nsByIteration.forEach((number, ns) -> iterations.add(new LoopStats.Iteration(number, ns)));
      return new LoopStats(name, durations.build(), slowest, iterations);
    }
  }

  public RegionTally(Selection selection) {
    Trace trace = selection.trace();
    ranks = selection.ranksWhere(rank -> rank.state() != TracedRank.State.MISSING).size();
    Labels labels = new Labels(trace);
    templates = trace.templates().stream().map(each -> new Name(labels.of(each), true)).toList();
    cursors = trace.threads().stream().map(thread -> tree.cursor(thread.rank())).toList();
  }

  @Override
  public void tasks(TaskBatch batch) {
    for (int at = 0; at < batch.size(); at++) {
      CallTree<Name>.Cursor cursor = cursors.get(batch.threads[at]);
      cursor.enter(templates.get(batch.templates[at]), batch.beginsNs[at]);
      cursor.leave(batch.endsNs[at]);
    }
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    cursors.get(thread.index()).enter(templates.get(task.template().index()), timeNs);
  }

  @Override
  public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
    cursors.get(thread.index()).leave(timeNs);
  }

  @Override
  public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
    firstBeginNs = Math.min(firstBeginNs, timeNs);
    cursors.get(thread.index()).enter(new Name(region.name(), false), timeNs);
  }

  @Override
  public void regionEnd(
      TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
    lastEndNs = timeNs;
    long durationNs = cursors.get(thread.index()).leave(timeNs);
    if (region.kind() == TracedRegion.Kind.LOOP && ending == Ending.NORMAL) {
      loops.computeIfAbsent(region.name(), fresh -> new Loop()).add(iteration, durationNs);
    }
  }

  /** What a region added also counts for the regions round it. */
  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    if (measurement instanceof Measurement.RegionCounter added) {
      for (var node = cursors.get(thread.index()).current();
          node != null && !node.name().template();
          node = node.parent()) {
        countersOfNode
            .computeIfAbsent(node.index(), fresh -> new LinkedHashMap<>())
            .merge(added.counter().name(), BigInteger.valueOf(added.amount()), BigInteger::add);
      }
    }
  }

  public long startNs() {
    return Math.min(firstBeginNs, lastEndNs);
  }

  public long wallNs() {
    return lastEndNs - startNs();
  }

  /** The tree, depth first, without the templates in whose tasks no region was entered. */
  public List<RegionStats> regions() {
    return tree.depthFirst().stream()
        .filter(node -> !node.name().template() || !node.isLeaf())
        .map(this::describe)
        .toList();
  }

  private RegionStats describe(CallTree<Name>.Node node) {
    LongSummaryStatistics time = node.inclusiveNsPerRank();
    return new RegionStats(
        node.path(Name::text),
        node.name().text(),
        node.depth(),
        node.name().template(),
        node.calls(),
        time.getSum(),
        node.exclusiveNs(),
        time.getCount() < ranks ? 0 : time.getMin(),
        time.getMax(),
        countersOfNode.getOrDefault(node.index(), Map.of()));
  }

  public List<LoopStats> loops() {
    return loops.entrySet().stream().map(loop -> loop.getValue().result(loop.getKey())).toList();
  }
}
