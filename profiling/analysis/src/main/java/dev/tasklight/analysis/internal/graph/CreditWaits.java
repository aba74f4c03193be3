package dev.tasklight.analysis.internal.graph;

import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedThread;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** The stretches in which flow control held each rank's work back. */
public final class CreditWaits {
  /** Takes a part of a stretch, and the rank that was waited for in it. */
  @FunctionalInterface
  public interface Sink {
    void accept(int peer, long fromNs, long toNs);
  }

  private record Stretch(int peer, long fromNs, long toNs) {}

  private final Map<Integer, NavigableMap<Long, Stretch>> byRankAndEnd = new HashMap<>();
  private long inSendsNs;

  /** Called in the order of their ends. Where waits overlap, the one that ends first counts. */
  void add(TracedThread thread, long endNs, Measurement.CreditWait wait) {
    inSendsNs += wait.inSend() && thread.role() == ThreadRole.WORKER ? wait.waitedNs() : 0;
    NavigableMap<Long, Stretch> byEnd =
        byRankAndEnd.computeIfAbsent(thread.rank(), fresh -> new TreeMap<>());
    long beginNs =
        Math.max(endNs - wait.waitedNs(), byEnd.isEmpty() ? Long.MIN_VALUE : byEnd.lastKey());
    if (beginNs < endNs) {
      byEnd.put(endNs, new Stretch(wait.peer(), beginNs, endNs));
    }
  }

  /** How long workers stood still in sends for lack of credit. */
  public long inSendsNs() {
    return inSendsNs;
  }

  public boolean isEmpty() {
    return byRankAndEnd.isEmpty();
  }

  /** Gives the parts of a rank's waits that lie between two times, earliest first. */
  public void forEach(int rank, long fromNs, long toNs, Sink sink) {
    NavigableMap<Long, Stretch> byEnd = byRankAndEnd.get(rank);
    if (byEnd == null) {
      return;
    }
    for (Stretch wait : byEnd.tailMap(fromNs, false).values()) {
      if (wait.fromNs >= toNs) {
        return;
      }
      sink.accept(wait.peer, Math.max(fromNs, wait.fromNs), Math.min(toNs, wait.toNs));
    }
  }

  /** How long a rank waited for some of its peers between two times. */
  public long between(int rank, long fromNs, long toNs, IntPredicate peers) {
    long[] sumNs = {0};
    forEach(rank, fromNs, toNs, (peer, from, to) -> sumNs[0] += peers.test(peer) ? to - from : 0);
    return sumNs[0];
  }
}
