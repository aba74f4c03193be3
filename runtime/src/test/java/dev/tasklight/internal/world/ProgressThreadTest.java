package dev.tasklight.internal.world;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.internal.run.Services;
import dev.tasklight.internal.schedule.ThreadContext;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ProgressThreadTest {
  @Test
  void aThreadThatCannotStartFailsTheStartInsteadOfLeavingMessagesUnmoved() {
    Supplier<ThreadContext> noRoom =
        () -> {
          throw new OutOfMemoryError("planted");
        };
    Services rank = BareRank.on(Transports.inProcess(2).get(1));
    ProgressThread progress = new ProgressThread(rank.messenger(), rank.failures(), noRoom);
    assertThatThrownBy(progress::start)
        .hasMessageContainingAll("the progress thread could not start on rank 1", "planted");
  }
}
