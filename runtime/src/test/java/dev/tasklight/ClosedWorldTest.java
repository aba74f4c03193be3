package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class ClosedWorldTest {
  @Test
  void aThreadThatOpensWorldAfterWorldDoesNotKeepThemAll() throws InterruptedException {
    assertFirstOfThreeIsFreed(Runnable::run);
  }

  @Test
  void aPooledThreadThatCallsWorldAfterWorldDoesNotKeepThemAll() throws InterruptedException {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    try {
      assertFirstOfThreeIsFreed(pool);
    } finally {
      pool.shutdown();
    }
  }

  private static void assertFirstOfThreeIsFreed(Executor caller) throws InterruptedException {
    WeakReference<Object> first = openAndClose(caller);
    openAndClose(caller);
    openAndClose(caller);
    for (int i = 0; i < 50 && !first.refersTo(null); i++) {
      System.gc();
      Thread.sleep(20);
    }
    assertThat(first.refersTo(null)).isTrue();
  }

  private static WeakReference<Object> openAndClose(Executor caller) {
    try (World world = World.init(new String[] {"--threads", "1"})) {
      CompletableFuture.runAsync(world::barrier, caller).join();
      return new WeakReference<>(world.profiler());
    }
  }
}
