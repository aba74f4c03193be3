package dev.tasklight.internal.run;

import dev.tasklight.internal.task.RunStatus;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Delays a fence's next wave after one has failed. While messages still come and go, another wave
 * could not succeed, and would only slow the work down.
 */
final class WaveBackoff {
  /** Pausing for this share of the time waited keeps waves few, and the end found promptly. */
  private static final int PAUSE_SHARE = 64;

  private static final int LULL_SHARE = 8;
  private static final long LONGEST_PAUSE_NS = 10_000_000;

  private final RunStatus status;
  private final FullHeap.Guard heapGuard;
  private final LongSupplier messages;
  private final long beginNs = System.nanoTime();

  /** Begins to wait for a graph, given the count of the messages that it sends and receives. */
  WaveBackoff(RunStatus status, FullHeap.Guard heapGuard, LongSupplier messages) {
    this.status = status;
    this.heapGuard = heapGuard;
    this.messages = messages;
  }

  /** Pauses, and then waits until the messages stop or the run is bound to fail. */
  void await() {
    long seen = messages.getAsLong();
    LockSupport.parkNanos(pauseNs(PAUSE_SHARE));
    while (messages.getAsLong() != seen && !status.hasEnded() && !heapGuard.hasLostTasks()) {
      seen = messages.getAsLong();
      // The wait is bounded, since workers that are busy with another graph never report a lull.
      if (status.work.awaitLull(pauseNs(LULL_SHARE))) {
        return;
      }
    }
  }

  private long pauseNs(int share) {
    return Math.min(LONGEST_PAUSE_NS, (System.nanoTime() - beginNs) / share);
  }
}
