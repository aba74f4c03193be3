package dev.tasklight.internal.run;

import dev.tasklight.internal.task.LiveGraph;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** When a fence tries again. While work still comes and goes, a wave only disturbs. */
final class Lull {
  /** Pausing for this share of the time waited keeps waves few, and the end found promptly. */
  private static final int PAUSE_SHARE = 64;

  private static final int LULL_SHARE = 8;
  private static final long LONGEST_PAUSE_NS = 10_000_000;

  private final LiveGraph graph;
  private final LongSupplier messages;
  private final long beginNs = System.nanoTime();

  /** Begins to wait for a graph, given the count of the messages that it sends and receives. */
  Lull(LiveGraph graph, LongSupplier messages) {
    this.graph = graph;
    this.messages = messages;
  }

  /** Pauses, and then waits until the messages stop or the run is bound to fail. */
  void await() {
    long seen = messages.getAsLong();
    LockSupport.parkNanos(pauseNs(PAUSE_SHARE));
    while (messages.getAsLong() != seen && !graph.hasEnded() && !graph.isSacrificed()) {
      seen = messages.getAsLong();
      // The time limit serves where the workers stay busy with another graph.
      if (graph.tally.awaitLull(pauseNs(LULL_SHARE))) {
        return;
      }
    }
  }

  private long pauseNs(int share) {
    return Math.min(LONGEST_PAUSE_NS, (System.nanoTime() - beginNs) / share);
  }
}
