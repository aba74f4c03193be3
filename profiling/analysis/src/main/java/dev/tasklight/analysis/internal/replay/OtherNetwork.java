package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A network with another latency, another bandwidth or both. A message's measured time is the base
 * latency and then the time of its bytes, and each option replaces only its own part. It keeps the
 * state of its links, so it serves one replay.
 */
final class OtherNetwork implements Network {
  private final NetworkFit fit;
  private final long baseNs;
  private final long latencyNs;
  private final @Nullable Double bytesPerSecond;

  /** Each ordered pair of ranks has a link of its own, which carries one message at a time. */
  private final Map<Long, Long> linkFreeNs = new HashMap<>();

  OtherNetwork(NetworkFit fit, @Nullable Long latencyNs, @Nullable Double bytesPerSecond) {
    this.fit = fit;
    baseNs = fit.latencyNs();
    this.latencyNs = latencyNs == null ? baseNs : Replay.bounded(latencyNs);
    this.bytesPerSecond = bytesPerSecond;
  }

  @Override
  public long arrivalNs(ExecutedGraph graph, long message, long sentNs) {
    if (bytesPerSecond == null) {
      return sentNs + Math.max(0, graph.durationNs(message) - baseNs) + latencyNs;
    }
    long link = (long) graph.fromRank(message) << 20 | graph.toRank(message);
    long doneNs =
        Math.max(sentNs, linkFreeNs.getOrDefault(link, sentNs)) + transferNs(graph.bytes(message));
    linkFreeNs.put(link, Replay.bounded(doneNs));
    return doneNs + latencyNs;
  }

  @Override
  public boolean sharesLinks() {
    return bytesPerSecond != null;
  }

  /** A collective goes up a binomial tree and down again, and a fence does so twice. */
  @Override
  public long extraNsAfter(long barrierNs) {
    double hops = 2.0 * fit.treeDepth();
    NetworkFit.Collectives calls = fit.collectivesAfter(barrierNs);
    double latenciesNs = hops * (2 + calls.count()) * (latencyNs - baseNs);
    // Their measured time also holds the wait for late ranks, which no faster link would shorten.
    double bytesNs = Math.max(0, hops * transferNs(calls.bytes()) - calls.ns());
    return Replay.bounded(Math.round(latenciesNs + bytesNs));
  }

  private long transferNs(long bytes) {
    return bytesPerSecond == null ? 0 : Replay.bounded(Math.round(bytes * 1e9 / bytesPerSecond));
  }
}
