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

  /** The thread that waits for messages while a rank starts, before any has armed the bell. */
  private volatile @Nullable Thread standIn;

  private volatile boolean everArmed;

  /** Has each ring wake the calling thread until the bell is first armed. */
  void standIn() {
    if (!everArmed) {
      standIn = Thread.currentThread();
    }
  }

  void arm() {
    everArmed = true;
    sleeper = Thread.currentThread();
  }

  void ring() {
    Thread thread = sleeper;
    if (thread == null) {
      if (!everArmed) {
        LockSupport.unpark(standIn);
      }
    } else if (!thread.equals(Thread.currentThread())) {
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
