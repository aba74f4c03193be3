package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pass that collects each rank's garbage-collection pauses. */
public final class GcPauses implements TraceVisitor {
  private final List<NavigableMap<Long, Long>> endByBegin = new ArrayList<>();
  private final long[] beginNs;

  public GcPauses(Trace trace) {
    trace.ranks().forEach(rank -> endByBegin.add(new TreeMap<>()));
    beginNs = new long[trace.ranks().size()];
  }

  @Override
  public void gcBegin(TracedThread thread, long timeNs, String collector) {
    beginNs[thread.rank()] = timeNs;
  }

  @Override
  public void gcEnd(TracedThread thread, long timeNs, String collector) {
    endByBegin.get(thread.rank()).merge(beginNs[thread.rank()], timeNs, Math::max);
  }

  /**
   * The lengths of a rank's pauses, as far as they lie in a stretch. The JVM rounds short ones to
   * 0.
   */
  public LongSummaryStatistics between(int rank, long fromNs, long toNs) {
    return endByBegin.get(rank).entrySet().stream()
        .filter(pause -> pause.getValue() > fromNs && pause.getKey() < toNs)
        .mapToLong(pause -> Math.min(pause.getValue(), toNs) - Math.max(pause.getKey(), fromNs))
        .summaryStatistics();
  }

  /** The begin and end of the rank's last pause to begin before a time. */
  public Map.@Nullable Entry<Long, Long> lastBefore(int rank, long timeNs) {
    return endByBegin.get(rank).lowerEntry(timeNs);
  }
}
