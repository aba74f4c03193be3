package dev.tasklight.comm.internal.message;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread sleep until there is a frame to receive or send. That thread arms the bell, looks
 * for frames, and then waits. Any other queues a frame with a full fence and then rings, so either
 * the look finds the frame or the ring finds the thread.
 */
final class Doorbell {
  private volatile @Nullable Thread sleeper;

  void arm() {
    sleeper = Thread.currentThread();
  }

  void ring() {
    Thread thread = sleeper;
    if (thread != null && !thread.equals(Thread.currentThread())) {
      sleeper = null;
      LockSupport.unpark(thread);
    }
  }

  /** Parks, unless the bell has rung since it was armed. */
  void await(long longestNs) {
    if (sleeper != null) {
      LockSupport.parkNanos(longestNs);
    }
  }
}
