package dev.tasklight.internal.schedule;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Waiting for threads in clean-up code, which an interrupt must not cut short. */
public final class Threads {
  private Threads() {}

  public static void sleep(Duration time) {
    join(List.of(Thread.currentThread()), time);
  }

  /** Waits until all have ended, or the time is up. It allocates nothing. */
  public static void join(List<? extends Thread> threads, Duration patience) {
    long deadlineNs = System.nanoTime() + patience.toNanos();
    boolean interrupted = false;
    for (int i = 0; i < threads.size(); i++) {
      Thread thread = threads.get(i);
      while (thread.isAlive() && deadlineNs - System.nanoTime() > 0) {
        try {
          TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNs - System.nanoTime());
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
