package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Test;

class ClosedWorldTest {
  @Test
  void aThreadThatOpensWorldAfterWorldDoesNotKeepThemAll() throws InterruptedException {
    WeakReference<Object> first = openAndClose();
    openAndClose();
    openAndClose();
    for (int i = 0; i < 50 && !first.refersTo(null); i++) {
      System.gc();
      Thread.sleep(20);
    }
    assertThat(first.refersTo(null)).isTrue();
  }

  private static WeakReference<Object> openAndClose() {
    try (World world = World.init(new String[] {"--threads", "1"})) {
      world.barrier();
      return new WeakReference<>(world.profiler());
    }
  }
}
