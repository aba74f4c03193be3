package dev.tasklight.comm.internal.message;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Keeps messages moving when every other thread is busy or asleep. It never spins. */
public final class ProgressLoop {
  private static final long LEAST_PARK_NS = 50_000;
  private static final long PARK_NS = 1_000_000;
  private static final long DORMANT_AFTER_NS = 100_000_000;
  private static final long DORMANT_PARK_NS = 4_000_000;

  private final Messenger messenger;
  private final Consumer<Caller> chores;
  private volatile boolean stopped;

  /** Makes a loop that also runs the chores, which must be quick, every few milliseconds. */
  public ProgressLoop(Messenger messenger, Consumer<Caller> chores) {
    this.messenger = messenger;
    this.chores = chores;
  }

  public void run(Caller caller) {
    long seenPolls = -1;
    long lastMovedNs = System.nanoTime();
    while (!stopped) {
      chores.accept(caller);
      boolean othersDrive = messenger.polls() != seenPolls;
      boolean moved = !othersDrive && messenger.progress(caller) > 0;
      seenPolls = messenger.polls();
      if (moved) {
        lastMovedNs = System.nanoTime();
      } else {
        LockSupport.parkNanos(othersDrive ? PARK_NS : parkNs(System.nanoTime() - lastMovedNs));
      }
    }
  }

  public void stop() {
    stopped = true;
  }

  private static long parkNs(long quietNs) {
    return quietNs > DORMANT_AFTER_NS
        ? DORMANT_PARK_NS
        : Math.max(LEAST_PARK_NS, Math.min(PARK_NS, quietNs));
  }
}
