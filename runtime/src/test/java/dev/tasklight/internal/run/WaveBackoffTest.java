package dev.tasklight.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.world.BareRank;
import org.junit.jupiter.api.Test;

/** A graph whose count of messages has grown at each look, until the hundredth. */
class WaveBackoffTest {
  private static final int BUSY_LOOKS = 100;
  private static final int FATAL_LOOK = 5;

  private final Services rank = BareRank.on(Transports.inProcess(1).get(0));
  private final FullHeap fullHeap = new FullHeap(rank);
  private final GraphState graph =
      new GraphState(
          new GraphSpec("g"),
          0,
          1 << 20,
          rank,
          new ThreadContexts(rank.scheduler(), rank.recorder()),
          fullHeap);
  private int looks;

  @Test
  void aFenceWaitsForAsLongAsMessagesComeAndGo() {
    awaitLull(() -> {});
    assertThat(looks).isGreaterThan(BUSY_LOOKS);
  }

  @Test
  void aFenceStopsWaitingWhenItsGraphLosesTasksToAFullHeap() {
    awaitLull(() -> fullHeap.recover(new OutOfMemoryError("planted")));
    assertThat(looks).isBetween(FATAL_LOOK, FATAL_LOOK + 1);
  }

  @Test
  void aFenceStopsWaitingWhenItsRunEnds() {
    awaitLull(graph.status::end);
    assertThat(looks).isBetween(FATAL_LOOK, FATAL_LOOK + 1);
  }

  private void awaitLull(Runnable atFatalLook) {
    new WaveBackoff(
            graph.status,
            graph.heapGuard,
            () -> {
              if (++looks == FATAL_LOOK) {
                atFatalLook.run();
              }
              return Math.min(looks, BUSY_LOOKS);
            })
        .await();
  }
}
