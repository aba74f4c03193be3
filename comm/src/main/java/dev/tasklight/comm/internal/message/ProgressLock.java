package dev.tasklight.comm.internal.message;

import java.util.concurrent.atomic.AtomicBoolean;

/** The right to call the transport and to run handlers, which one thread has at a time. */
final class ProgressLock {
  private final IdlePolicy pace;
  private final AtomicBoolean held = new AtomicBoolean();
  private volatile boolean ended;

  ProgressLock(IdlePolicy pace) {
    this.pace = pace;
  }

  boolean tryHold(Caller caller) {
    if (held.get() || !held.compareAndSet(false, true)) {
      return false;
    }
    if (ended) {
      held.set(false);
      return false;
    }
    caller.handling = true;
    return true;
  }

  void release(Caller caller) {
    caller.handling = false;
    // A full fence, so that a flush then sees the news of a sender that found progress held.
    held.set(false);
  }

  /** Waits for progress to be free, and acts while holding it, unless it has ended. */
  void holding(Caller caller, Runnable action) {
    Backoff backoff = pace.ofPoller(true);
    while (!tryHold(caller)) {
      if (ended) {
        return;
      }
      backoff.idle();
    }
    try {
      action.run();
    } finally {
      release(caller);
    }
  }

  /** Makes the present holder the last. */
  void end() {
    ended = true;
  }

  boolean hasEnded() {
    return ended;
  }
}
