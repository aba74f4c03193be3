package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.internal.format.TaskBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Fills one batch at a time on a thread of its own, which starts at first use. From {@link #start}
 * until {@link #await}, that thread owns the batch and all that filling it touches.
 */
final class ReadAhead implements AutoCloseable {
  @FunctionalInterface
  interface Filler {
    void fill(TaskBatch batch) throws IOException;
  }

  private final Filler filler;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(work -> new Thread(work, "tasklight-read-ahead"));
  private CompletableFuture<TaskBatch> filled =
      CompletableFuture.failedFuture(new IllegalStateException("not started"));

  ReadAhead(Filler filler) {
    this.filler = filler;
  }

  void start(TaskBatch batch) {
    filled = CompletableFuture.supplyAsync(() -> fill(batch), thread);
  }

  private TaskBatch fill(TaskBatch batch) {
    try {
      filler.fill(batch);
      return batch;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the batch, or throws what filling it threw. */
  TaskBatch await() throws IOException {
    try {
      return filled.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof UncheckedIOException failed) {
        throw failed.getCause();
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** If the visitor threw, a fill may be under way, and must not outlive the trace's files. */
  @Override
  public void close() {
    thread.shutdown();
    filled.handle((batch, failure) -> true).join();
  }
}
