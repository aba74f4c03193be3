package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedThread;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * The pass that learns what a replay needs to know of the measured network. The base latency comes
 * from small messages alone, control traffic included, so that it holds no time for bytes.
 */
final class NetworkFit implements TraceVisitor {
  private static final long SMALL_BYTES = 4096;
  private static final int MOST_IN_FLIGHT = 10_000;

  /**
   * The collectives between two fences, as one rank saw them.
   *
   * @param bytes of the largest message of each, added up
   */
  record Collectives(long count, long bytes, long ns) {
    static final Collectives NONE = new Collectives(0, 0, 0);
  }

  private record Flight(int from, int to, long sequence) {}

  private final int ranks;
  private final int observer;
  private final Map<Flight, Long> sentNs = new HashMap<>();
  private final Histogram latencies = new Histogram(3);
  private final NavigableMap<Long, Collectives> afterFence = new TreeMap<>();
  private long enteredNs;
  private long largestBytes;

  NetworkFit(Selection selection) {
    ranks = selection.trace().ranks().size();
    observer = selection.ranks().get(0).rank();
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
    if (bytes <= SMALL_BYTES && sentNs.size() < MOST_IN_FLIGHT) {
      sentNs.put(new Flight(thread.rank(), peer, sequence), timeNs);
    }
    if (kind == MessageKind.COLLECTIVE) {
      largestBytes = Math.max(largestBytes, bytes);
    }
  }

  @Override
  public void messageReceived(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      boolean sendRecorded) {
    Long sinceNs = sentNs.remove(new Flight(peer, thread.rank(), sequence));
    if (sinceNs != null) {
      latencies.recordValue(Math.max(0, timeNs - sinceNs));
    }
  }

  @Override
  public void fenceEnd(TracedThread thread, long timeNs, String graph, long epoch, Ending ending) {
    if (thread.rank() == observer) {
      afterFence.put(timeNs, Collectives.NONE);
    }
  }

  @Override
  public void activityBegin(TracedThread thread, long timeNs, Activity activity) {
    if (activity == Activity.COLLECTIVE && thread.rank() == observer) {
      enteredNs = timeNs;
    }
  }

  @Override
  public void activityEnd(TracedThread thread, long timeNs, Activity activity, Ending ending) {
    if (activity == Activity.COLLECTIVE && thread.rank() == observer) {
      Map.Entry<Long, Collectives> last = afterFence.lastEntry();
      if (last != null) {
        Collectives sum = last.getValue();
        afterFence.put(
            last.getKey(),
            new Collectives(
                sum.count() + 1, sum.bytes() + largestBytes, sum.ns() + timeNs - enteredNs));
      }
      largestBytes = 0;
    }
  }

  /** The 10th percentile, since slower messages also spent time in queues. 0 if none was small. */
  long latencyNs() {
    return latencies.lowestEquivalentValue(latencies.getValueAtPercentile(10));
  }

  int treeDepth() {
    return Integer.numberOfTrailingZeros(Integer.highestOneBit(ranks));
  }

  /** Those that follow the fence of the epoch whose last task ended at this time. */
  Collectives collectivesAfter(long barrierNs) {
    Map.Entry<Long, Collectives> next = afterFence.ceilingEntry(barrierNs);
    return next == null ? Collectives.NONE : next.getValue();
  }
}
