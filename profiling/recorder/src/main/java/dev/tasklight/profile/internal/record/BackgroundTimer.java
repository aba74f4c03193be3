package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.trace.internal.support.Log;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A thread for what a rank's profiler does now and then. It starts with its first job. */
public final class BackgroundTimer {
  private static final long RETRY_NS = 100_000_000;

  private final String name;
  private final ScheduledThreadPoolExecutor executor;

  public BackgroundTimer(String name) {
    this.name = name;
    executor =
        new ScheduledThreadPoolExecutor(1, this::newThread, new ThreadPoolExecutor.DiscardPolicy());
    executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The job reports its own failure.
  public void after(long delayNs, Runnable job) {
    executor.schedule(reporting(job), delayNs, TimeUnit.NANOSECONDS);
  }

  /** Rounds that a slow job made it miss are left out, not made up for. */
  public void every(long periodNs, Runnable job) {
    long dueNs = System.nanoTime() + periodNs;
    after(periodNs, () -> repeat(dueNs, periodNs, job));
  }

  /** Drops the jobs that are not yet due. */
  public void close() {
    executor.shutdown();
  }

  private void repeat(long dueNs, long periodNs, Runnable job) {
    try {
      job.run();
    } catch (OutOfMemoryError programFilledTheHeap) {
      // The next round can take over.
    }
    long nowNs = System.nanoTime();
    long nextNs = dueNs + ((nowNs - dueNs) / periodNs + 1) * periodNs;
    after(nextNs - nowNs, () -> repeat(nextNs, periodNs, job));
  }

  private Runnable reporting(Runnable job) {
    return () -> {
      try {
        job.run();
      } catch (RuntimeException e) {
        if (!executor.isShutdown()) {
          Log.warn("the profiler gave up a periodic job: " + ProfileException.reason(e));
        }
      }
    };
  }

  private Thread newThread(Runnable jobs) {
    Thread thread = new Thread(() -> work(jobs), name);
    thread.setDaemon(true);
    return thread;
  }

  /** Even waiting for a job allocates, and the executor ends a thread that fails in that. */
  private void work(Runnable jobs) {
    try {
      jobs.run();
    } catch (OutOfMemoryError programFilledTheHeap) {
      while (!startSuccessor()) {
        LockSupport.parkNanos(RETRY_NS);
      }
    }
  }

  private boolean startSuccessor() {
    try {
      executor.prestartCoreThread();
      return true;
    } catch (OutOfMemoryError stillFull) {
      return false;
    }
  }
}
