package dev.tasklight.internal.schedule;

import dev.tasklight.TasklightException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A start-up latch: {@link #await} waits until each new thread has its context, and rethrows the
 * failure of one that could not get it. Without a context, a thread cannot tell other ranks itself.
 */
public final class StartLatch {
  private final Semaphore attempts = new Semaphore(0);
  private volatile @Nullable Throwable failure;

  /** Each new thread calls this first. It returns null if the thread has failed and must end. */
  public <A extends ThreadContext> @Nullable A attempt(Supplier<A> attachment) {
    try {
      return attachment.get();
    } catch (RuntimeException | Error e) {
      failure = e;
      return null;
    } finally {
      attempts.release();
    }
  }

  /** Waits for so many attempts, and throws if one failed. */
  public void await(int threads, String who, int rank) {
    attempts.acquireUninterruptibly(threads);
    if (failure != null) {
      throw new TasklightException(
          who + " could not start on rank " + rank + ": " + failure, failure);
    }
  }
}
