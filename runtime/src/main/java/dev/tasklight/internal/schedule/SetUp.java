package dev.tasklight.internal.schedule;

import dev.tasklight.TasklightException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Has the starter of threads wait until each has its agent. One that gets none cannot tell the
 * other ranks, so its starter must.
 */
public final class SetUp {
  private final Semaphore attempts = new Semaphore(0);
  private volatile @Nullable Throwable failure;

  /** For each new thread, as its first deed. Returns null if it has to end instead. */
  public <A extends Agent> @Nullable A attempt(Supplier<A> attachment) {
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
