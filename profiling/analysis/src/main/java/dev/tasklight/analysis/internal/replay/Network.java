package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** When messages arrive in a replay. May keep state, so each replay needs its own. */
@FunctionalInterface
interface Network {
  /** Sending, and finding that an epoch is over, take no time at all. */
  Network INSTANT = (message, sentNs) -> sentNs;

  /** Called in the order of sending. */
  long arrivalNs(long message, long sentNs);

  static Network asMeasured(ExecutedGraph graph) {
    return (message, sentNs) -> sentNs + graph.durationNs(message);
  }

  /** Each message takes what it took, less the network's base latency, plus a new one. */
  static Network withLatency(ExecutedGraph graph, long latencyNs) {
    long baseNs = baseLatencyNs(graph);
    return (message, sentNs) ->
        sentNs + Math.max(0, graph.durationNs(message) - baseNs) + latencyNs;
  }

  /** Each ordered pair of ranks has a link of its own, which carries one message at a time. */
  static Network withLinks(ExecutedGraph graph, long latencyNs, double bytesPerSecond) {
    Map<Long, Long> freeAtNs = new HashMap<>();
    return (message, sentNs) -> {
      long link = (long) graph.fromRank(message) << 20 | graph.toRank(message);
      long startNs = Math.max(sentNs, freeAtNs.getOrDefault(link, sentNs));
      long doneNs =
          startNs
              + Math.round(
                  Math.min(Replay.LONGEST_NS, graph.bytes(message) * 1e9 / bytesPerSecond));
      freeAtNs.put(link, Replay.bounded(doneNs));
      return doneNs + latencyNs;
    };
  }

  /**
   * The 10th percentile of the latencies. Slower messages also spent time in queues, or were large.
   */
  static long baseLatencyNs(ExecutedGraph graph) {
    Histogram latencies = new Histogram(3);
    for (long node = 0; node < graph.size(); node++) {
      if (graph.kind(node) == NodeKind.MESSAGE && graph.isWhole(node)) {
        latencies.recordValue(Math.max(0, graph.durationNs(node)));
      }
    }
    return latencies.lowestEquivalentValue(latencies.getValueAtPercentile(10));
  }
}
