package dev.tasklight.profile.internal.record;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/** How many tasks a worker has started and how long it has idled. One writer, any readers. */
public final class WorkerLoad {
  /** Keeps the counts of two workers off one cache line. */
  private static final int PADDING = 16;

  private final IdleClock clock;
  private long[] tasks = new long[0];

  /**
   * One word, so that a reader sees a consistent state. Bit 0 says whether the worker is idle now.
   * The other bits hold its idle time so far, less the start of the current spell if there is one.
   */
  private final AtomicLong idle = new AtomicLong();

  /** Stands still until counters are wanted, so that an unwatched worker need not read it. */
  public static final class IdleClock {
    private long originNs;
    private volatile boolean running;

    public synchronized void start() {
      if (!running) {
        originNs = System.nanoTime();
        running = true;
      }
    }

    public long nowNs() {
      return running ? System.nanoTime() - originNs : 0;
    }
  }

  WorkerLoad(IdleClock clock) {
    this.clock = clock;
  }

  /** See {@link RecordedTemplate#counter}. */
  void countTask(int counter) {
    if (counter + 2 * PADDING >= tasks.length) {
      long[] grown = Arrays.copyOf(tasks, 2 * counter + 3 * PADDING);
      VarHandle.releaseFence();
      tasks = grown;
    }
    tasks[PADDING + counter]++;
  }

  void beginIdle() {
    idle.setRelease(idle.getPlain() - 2 * clock.nowNs() + 1);
  }

  void endIdle() {
    idle.setRelease(idle.getPlain() + 2 * clock.nowNs() - 1);
  }

  /** Exact after a fence, and at most a moment old before. */
  public long tasks(int counter) {
    long[] counts = counts();
    return PADDING + counter < counts.length ? counts[PADDING + counter] : 0;
  }

  public long allTasks() {
    return Arrays.stream(counts()).sum();
  }

  private long[] counts() {
    long[] counts = tasks;
    VarHandle.acquireFence();
    return counts;
  }

  public long idleNs() {
    return idleNsAt(clock.nowNs());
  }

  public long busyNs() {
    long nowNs = clock.nowNs();
    return nowNs - idleNsAt(nowNs);
  }

  private long idleNsAt(long nowNs) {
    long state = idle.get();
    return (state >> 1) + (state & 1) * nowNs;
  }
}
