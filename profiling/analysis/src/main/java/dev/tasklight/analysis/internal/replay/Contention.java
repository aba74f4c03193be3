package dev.tasklight.analysis.internal.replay;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.metrics.BodyTime;
import dev.tasklight.analysis.internal.metrics.BodyTimes;
import dev.tasklight.analysis.internal.metrics.CoreGroup;
import dev.tasklight.analysis.internal.metrics.Place;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * Makes the tasks of one replay take turns at locks and cores. A task takes its lock for the end of
 * its body, and a core for as long as it computes. It keeps state, so it serves one replay.
 */
final class Contention {
  private final ExecutedGraph graph;
  private final BodyTimes bodies;
  private final Locks locks;
  private final Map<Locks.Lock, Long> lockFreeNs = new HashMap<>();

  /** When each core comes free, for the ranks that have more workers than cores. */
  private final Map<Integer, PriorityQueue<Long>> coresOfRank = new HashMap<>();

  Contention(ExecutedGraph graph, BodyTimes bodies, Locks locks, List<CoreGroup> crowded) {
    this.graph = graph;
    this.bodies = bodies;
    this.locks = locks;
    for (CoreGroup group : crowded) {
      PriorityQueue<Long> cores = new PriorityQueue<>(Collections.nCopies(group.cores(), 0L));
      group.ranks().forEach(rank -> coresOfRank.put(rank, cores));
    }
  }

  /** Called in the order in which tasks get their workers. */
  long endNs(long task, long beginNs, double durationNs) {
    long endNs = Replay.after(beginNs, durationNs);
    PriorityQueue<Long> cores = coresOfRank.get(graph.rank(task));
    if (cores != null) {
      BodyTime body = bodies.at(Place.of(graph, task));
      double computing =
          (double) body.cpuNs() / Math.max(1, body.cpuNs() + body.blockedNs() + body.gcNs());
      long onCoreNs = Math.max(beginNs, cores.remove());
      cores.add(Replay.after(onCoreNs, durationNs * computing));
      endNs = Replay.after(onCoreNs, durationNs);
    }
    Locks.Lock lock = locks.lockOf(task);
    if (lock != null) {
      double heldNs = durationNs * Locks.heldFraction(lock);
      endNs = Math.max(endNs, Replay.after(lockFreeNs.getOrDefault(lock, 0L), heldNs));
      lockFreeNs.put(lock, endNs);
    }
    return endNs;
  }
}
