package dev.tasklight.comm.internal.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SharedCoreTest {
  private static final long TURN_NS = 5_000;

  @Test
  void aWorkerThatTakesTurnsLooksForACoreSoonAndThenEverLessOften() {
    assertThat(searches(50, 2 * TURN_NS)).isPositive();
    assertThat(searches(5000, 2 * TURN_NS)).isLessThan(20);
  }

  @Test
  void aWorkerThatLosesItsCoreNowAndThenStays() {
    assertThat(searches(5000, 100 * TURN_NS)).isZero();
  }

  private static long searches(int losses, long periodNs) {
    SharedCore core = new SharedCore();
    return LongStream.range(0, losses)
        .filter(i -> core.noteLoss(i * periodNs, i * periodNs + TURN_NS))
        .count();
  }
}
