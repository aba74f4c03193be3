package dev.tasklight.internal.run;

import dev.tasklight.comm.internal.launch.Transports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.task.LiveGraph;
import dev.tasklight.internal.world.BareRank;
import org.junit.jupiter.api.Test;

/** A graph whose count of messages has grown at each look, until the hundredth. */
class LullTest {
  private static final int BUSY_LOOKS = 100;
  private static final int FATAL_LOOK = 5;

  private final LiveGraph graph =
      new LiveGraph(new GraphSpec("g"), BareRank.on(Transports.inProcess(1).get(0)), 0);
  private int looks;

  @Test
  void aFenceWaitsForAsLongAsMessagesComeAndGo() {
    awaitLull(() -> {});
    assertThat(looks).isGreaterThan(BUSY_LOOKS);
  }

  @Test
  void aFenceStopsWaitingWhenItsGraphIsSacrificedToAFullHeap() {
    awaitLull(() -> graph.sacrifice(new OutOfMemoryError("planted")));
    assertThat(looks).isBetween(FATAL_LOOK, FATAL_LOOK + 1);
  }

  @Test
  void aFenceStopsWaitingWhenItsRunEnds() {
    awaitLull(graph::end);
    assertThat(looks).isBetween(FATAL_LOOK, FATAL_LOOK + 1);
  }

  private void awaitLull(Runnable atFatalLook) {
    new Lull(
            graph,
            () -> {
              if (++looks == FATAL_LOOK) {
                atFatalLook.run();
              }
              return Math.min(looks, BUSY_LOOKS);
            })
        .await();
  }
}
