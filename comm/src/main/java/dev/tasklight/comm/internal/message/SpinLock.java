package dev.tasklight.comm.internal.message;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock for sections that take nanoseconds. It costs one atomic operation, where a monitor costs
 * two, because nobody has to be woken when it is released. It is not reentrant.
 */
class SpinLock {
  private static final AtomicIntegerFieldUpdater<SpinLock> HELD =
      AtomicIntegerFieldUpdater.newUpdater(SpinLock.class, "held");
  private static final int SPINS = 64;
  private static final int SPINS_AND_YIELDS = 2 * SPINS;
  private static final long PARK_NS = 50_000;

  private volatile int held;

  final void lock() {
    if (!HELD.compareAndSet(this, 0, 1)) {
      lockContended();
    }
  }

  final void unlock() {
    HELD.lazySet(this, 0);
  }

  @SuppressWarnings("ThreadPriorityCheck") // The holder may be waiting for this core.
  private void lockContended() {
    for (long tries = 0; held != 0 || !HELD.compareAndSet(this, 0, 1); tries++) {
      if (tries < SPINS) {
        Thread.onSpinWait();
      } else if (tries < SPINS_AND_YIELDS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(PARK_NS);
      }
    }
  }
}
