package dev.tasklight.profile.internal.storage;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps virtual threads from blocking on the recorder's locks, by making them take turns before.
 *
 * <p>A virtual thread that blocks has its stack copied to the heap, and its carrier goes on to the
 * next thread, which blocks as well. In a burst of new threads nearly all would, and each would
 * keep that copy of about 2 kB, more than its recorder takes. Here they wait on their carriers
 * instead, which holds up only as many as there are carriers.
 *
 * <p>This is no lock. Platform threads do not exclude each other, and one that stays inside too
 * long is passed, so it cannot cause a deadlock. The action must still take the locks that it
 * needs.
 */
public final class Turnstile {
  private static final long SPIN_NS = 20_000;
  private static final long PARK_NS = 200_000;

  private final long patienceNs;
  private final AtomicReference<@Nullable Thread> virtualInside = new AtomicReference<>();
  private final AtomicInteger platformInside = new AtomicInteger();
  private volatile long virtualSinceNs = System.nanoTime();
  private volatile long platformSinceNs = System.nanoTime();

  /** Nobody waits for a thread that has been inside for longer than {@code patience}. */
  public Turnstile(Duration patience) {
    patienceNs = patience.toNanos();
  }

  public void run(Runnable action) {
    pass(
        () -> {
          action.run();
          return true;
        });
  }

  public <T extends @Nullable Object> T pass(Supplier<T> action) {
    Thread caller = Thread.currentThread();
    // Thread.isVirtual is not in Java 17.
    return caller.getClass().getName().equals("java.lang.VirtualThread")
        ? passVirtual(caller, action)
        : passPlatform(action);
  }

  private <T extends @Nullable Object> T passVirtual(Thread caller, Supplier<T> action) {
    if (caller.equals(virtualInside.get())) {
      return action.get();
    }
    long beginNs = System.nanoTime();
    while (!tryToEnter(caller)) {
      if (isVirtualOverdue() || (platformInside.get() > 0 && isOverdue(platformSinceNs))) {
        return action.get();
      }
      if (System.nanoTime() - beginNs < SPIN_NS) {
        Thread.onSpinWait();
      } else {
        parkCarrier();
      }
    }
    try {
      return action.get();
    } finally {
      virtualInside.set(null);
    }
  }

  /**
   * A stack walk calls back through a native frame, which pins a virtual thread to its carrier. On
   * a JVM where it does not, the wait merely costs the heap that this class is meant to save.
   */
  private static void parkCarrier() {
    StackWalker.getInstance()
        .walk(
            frames -> {
              LockSupport.parkNanos(PARK_NS);
              return true;
            });
  }

  private boolean tryToEnter(Thread caller) {
    if (platformInside.get() > 0 || virtualInside.get() != null) {
      return false;
    }
    virtualSinceNs = System.nanoTime();
    if (!virtualInside.compareAndSet(null, caller)) {
      return false;
    }
    // A platform thread announces itself and then looks for us, so one sees the other.
    if (platformInside.get() > 0) {
      virtualInside.set(null);
      return false;
    }
    return true;
  }

  private boolean isVirtualOverdue() {
    return virtualInside.get() != null && isOverdue(virtualSinceNs);
  }

  private boolean isOverdue(long sinceNs) {
    return System.nanoTime() - sinceNs > patienceNs;
  }

  private <T extends @Nullable Object> T passPlatform(Supplier<T> action) {
    if (platformInside.get() == 0) {
      platformSinceNs = System.nanoTime();
    }
    platformInside.incrementAndGet();
    try {
      while (virtualInside.get() != null && !isVirtualOverdue()) {
        LockSupport.parkNanos(PARK_NS);
      }
      return action.get();
    } finally {
      platformInside.decrementAndGet();
    }
  }
}
