package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.launch.Transports;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.internal.schedule.Agent;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class BackgroundTest {
  @Test
  void aThreadThatCannotStartFailsTheStartInsteadOfLeavingMessagesUnmoved() {
    Supplier<Agent> noRoom =
        () -> {
          throw new OutOfMemoryError("planted");
        };
    Background background = new Background(BareRank.on(Transports.inProcess(2).get(1)), noRoom);
    assertThatThrownBy(background::start)
        .hasMessageContainingAll("the progress thread could not start on rank 1", "planted");
  }
}
