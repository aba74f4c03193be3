package dev.tasklight.internal.schedule;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.internal.world.BareRank;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class SchedulerTest {
  @Test
  void aWorkerThatCannotStartFailsTheStartInsteadOfLeavingJobsUnrun() {
    Scheduler scheduler = BareRank.on(Transports.inProcess(1).get(0)).scheduler();
    IntFunction<Worker> noRoom =
        index -> {
          throw new OutOfMemoryError("planted");
        };
    assertThatThrownBy(() -> scheduler.start(noRoom, (worker, error) -> {}))
        .hasMessageContainingAll("a worker could not start on rank 0", "planted");
  }
}
