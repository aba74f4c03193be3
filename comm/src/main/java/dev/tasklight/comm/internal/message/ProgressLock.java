package dev.tasklight.comm.internal.message;

import java.util.concurrent.atomic.AtomicBoolean;

/** The right to call the transport and to run handlers, which one thread has at a time. */
final class ProgressLock {
  private final IdlePolicy idlePolicy;
  private final AtomicBoolean held = new AtomicBoolean();
  private volatile boolean ended;
  private volatile boolean wanted;

  ProgressLock(IdlePolicy idlePolicy) {
    this.idlePolicy = idlePolicy;
  }

  /** A thread that might have to wait for room in its trace leaves the lock to the others. */
  boolean tryHold(Caller caller) {
    if (held.get() || caller.recorder.reserve.isInUse() || !held.compareAndSet(false, true)) {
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
    // A full fence, so that our next flush sees the outbox of a sender that found the lock held.
    held.set(false);
  }

  /**
   * Notes that the caller would have polled the transport, had the lock been free. The progress
   * thread then stands back, which it must not do for a worker whose trace keeps it from polling.
   */
  void noteWanted(Caller caller) {
    if (!wanted && caller.isWorker() && !caller.recorder.reserve.isInUse()) {
      wanted = true;
    }
  }

  /** Whether a worker has found the lock held since the last call. */
  boolean takeWanted() {
    boolean was = wanted;
    if (was) {
      wanted = false;
    }
    return was;
  }

  /** Waits for the lock and acts while holding it. After {@link #end}, it does nothing. */
  void holding(Caller caller, Runnable action) {
    Backoff backoff = idlePolicy.ofPoller(true);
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

  /** Makes sure that nobody gets the lock after its present holder. */
  void end() {
    ended = true;
  }

  boolean hasEnded() {
    return ended;
  }
}
