package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks in different collective calls, with and without threads that could put that right. */
class MismatchTest {
  private static final Executor NEW_THREAD = job -> new Thread(job).start();

  /** Longer than a rank waits before it looks for other threads. */
  private static final long LATE_NS = 1_500_000_000L;

  @Test
  void aMismatchIsNamedThoughAnotherThreadOnceMadeACall() {
    World.Main program =
        world -> {
          CompletableFuture.runAsync(world::barrier, NEW_THREAD).join();
          try (Run run = world.graph("g").start()) {
            if (world.rank() == 3) {
              world.barrier();
            } else {
              run.fence();
            }
          }
        };
    assertThat(Jobs.thrownOnEveryRank(4, program))
        .allSatisfy(
            e ->
                assertThat(e)
                    .hasMessageContaining(
                        "rank 2 is in fence of graph 'g' while rank 3 is in barrier"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFenceThatAnotherThreadMakesLateIsNoMismatch(boolean inOlderPool) {
    ExecutorService pool = Executors.newFixedThreadPool(2);
    AtomicInteger finished = new AtomicInteger();
    try {
      pool.execute(() -> {});
      pool.execute(() -> {});
      Jobs.run(
          2,
          1,
          world -> {
            try (Run a = world.graph("a").start();
                Run b = world.graph("b").start()) {
              Runnable late =
                  () -> {
                    LockSupport.parkNanos(LATE_NS);
                    (world.rank() == 0 ? b : a).fence();
                  };
              var other = CompletableFuture.runAsync(late, inOlderPool ? pool : NEW_THREAD);
              (world.rank() == 0 ? a : b).fence();
              other.join();
              finished.incrementAndGet();
            }
          });
    } finally {
      pool.shutdown();
    }
    assertThat(finished).hasValue(2);
  }
}
