package dev.tasklight.internal.world;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.transport.LocalTransport;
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
    Background background = new Background(BareRank.on(LocalTransport.connect(2).get(1)), noRoom);
    assertThatThrownBy(background::start)
        .hasMessageContainingAll("the progress thread could not start on rank 1", "planted");
  }
}
