package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.CollectiveStats;
import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pass that matches each fence and collective call across the ranks. */
public final class CollectiveTally implements TraceVisitor {
  /** A call is its name and ordinal, and a fence is its graph and epoch. */
  private record Id(boolean fence, String name, long number) {}

  /** One call that some ranks have not yet left. */
  private static final class Open {
    private long firstEntryNs = Long.MAX_VALUE;
    private long lastEntryNs = Long.MIN_VALUE;
    private int lastRank;
    private int exits;
  }

  /** All calls of one kind. */
  private static final class Sum {
    private final Map<Integer, Long> lateNsByRank = new TreeMap<>();
    private long count;
    private long bytes;
    private long totalNs;
    private long idleNs;
  }

  private final int ranks;
  private final Map<Id, Open> open = new HashMap<>();
  private final Map<String, Sum> sums = new LinkedHashMap<>();
  private final List<Sum> numbered = new ArrayList<>();
  private final long[] fenceEntryNs;

  /** For each call but a fence: its kind's place in {@link #numbered}, its begin and its end. */
  private final Longs stretches;

  public CollectiveTally(Selection selection, Scratch scratch) {
    ranks = selection.ranksWhere(rank -> rank.state() != TracedRank.State.MISSING).size();
    fenceEntryNs = new long[selection.trace().threads().size()];
    stretches = new Longs(scratch);
  }

  @Override
  public void fenceBegin(TracedThread thread, long timeNs, String graph, long epoch) {
    fenceEntryNs[thread.index()] = timeNs;
  }

  @Override
  public void fenceEnd(TracedThread thread, long timeNs, String graph, long epoch, Ending ending) {
    leave(new Id(true, graph, epoch), thread.rank(), fenceEntryNs[thread.index()], timeNs);
  }

  @Override
  public void messageSent(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      @Nullable TracedEdge edge,
      long cause) {
    if (kind == MessageKind.WAVE) {
      sumOf(CollectiveStats.FENCE).bytes += bytes;
    }
  }

  @Override
  public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
    if (measurement instanceof Measurement.Collective call) {
      sumOf(call.call()).bytes += call.bytes();
      leave(
          new Id(false, call.call(), call.ordinal()),
          thread.rank(),
          timeNs - call.durationNs(),
          timeNs);
    }
  }

  private void leave(Id id, int rank, long entryNs, long exitNs) {
    Open call = open.computeIfAbsent(id, fresh -> new Open());
    call.firstEntryNs = Math.min(call.firstEntryNs, entryNs);
    if (entryNs > call.lastEntryNs) {
      call.lastEntryNs = entryNs;
      call.lastRank = rank;
    }
    if (++call.exits < ranks) {
      return;
    }
    open.remove(id);
    Sum sum = sumOf(id.fence() ? CollectiveStats.FENCE : id.name());
    sum.count++;
    sum.totalNs += exitNs - call.firstEntryNs;
    if (ranks > 1) {
      sum.lateNsByRank.merge(call.lastRank, call.lastEntryNs - call.firstEntryNs, Long::sum);
    }
    if (!id.fence()) {
      stretches.add(numbered.indexOf(sum));
      stretches.add(call.firstEntryNs);
      stretches.add(exitNs);
    }
  }

  private Sum sumOf(String kind) {
    return sums.computeIfAbsent(
        kind,
        fresh -> {
          numbered.add(new Sum());
          return numbered.get(numbered.size() - 1);
        });
  }

  /** By falling time. Call once, after the read. */
  public List<CollectiveStats> result(ExecutedGraph graph, Occupancy waiting) {
    long lastNs = graph.startNs() + graph.wallNs();
    List<TracedRank> all = graph.selection().ranks();
    long countedNs = graph.startNs(); // Calls overlap where a rank leaves one early.
    for (long at = 0; at < stretches.size(); at += 3) {
      long fromNs = Math.max(countedNs, stretches.get(at + 1));
      long toNs = Math.min(lastNs, stretches.get(at + 2));
      if (fromNs < toNs) {
        countedNs = toNs;
        numbered.get((int) stretches.get(at)).idleNs +=
            all.stream().mapToLong(rank -> waiting.between(rank.rank(), fromNs, toNs)).sum();
      }
    }
    graph.forEach(
        NodeKind.FENCE,
        fence -> {
          if (graph.beginNs(fence) > graph.startNs() && graph.beginNs(fence) <= lastNs) {
            sumOf(CollectiveStats.FENCE).idleNs +=
                waiting.between(
                    graph.rank(fence),
                    Math.max(graph.startNs(), graph.readyNs(fence)),
                    graph.beginNs(fence));
          }
        });
    return sums.entrySet().stream()
        .filter(each -> each.getValue().count > 0)
        .map(each -> describe(each.getKey(), each.getValue()))
        .sorted(Comparator.comparingLong(CollectiveStats::totalNs).reversed())
        .toList();
  }

  private static CollectiveStats describe(String kind, Sum sum) {
    Optional<Map.Entry<Integer, Long>> late =
        sum.lateNsByRank.entrySet().stream().max(Map.Entry.comparingByValue());
    return new CollectiveStats(
        kind,
        sum.count,
        sum.bytes,
        sum.totalNs,
        late.map(Map.Entry::getKey).orElse(null),
        late.map(Map.Entry::getValue).orElse(0L),
        sum.idleNs);
  }
}
