package dev.tasklight.analysis.internal.store;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Runs a computation on another thread while the caller goes on. */
public final class Background<T> implements Supplier<T> {
  private final CompletableFuture<T> result;

  private Background(Supplier<T> work) {
    result = CompletableFuture.supplyAsync(work);
  }

  public static <T> Background<T> start(Supplier<T> work) {
    return new Background<>(work);
  }

  /** Waits for the result, and throws what the work threw. */
  @Override
  public T get() {
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Waits until the work is over, and returns whether it has a result. */
  public boolean awaitEnd() {
    return result.handle((value, failure) -> failure == null).join();
  }
}
