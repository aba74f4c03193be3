package dev.tasklight.profile.internal.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;

class TickMapTest {
  private static final long SECOND = 1_000_000_000;

  /** A processor that is sold as 2.60 GHz. */
  private static final long HERTZ = 2_593_906_000L;

  private final TickMap map = new TickMap();

  @Test
  void theRateComesFromTheMarks() {
    map.add(25 * HERTZ, Long.MAX_VALUE / 2 + 20 * SECOND);
    map.add(5 * HERTZ, Long.MAX_VALUE / 2);

    assertThat(map.toNs(12 * HERTZ)).isEqualTo(Long.MAX_VALUE / 2 + 7 * SECOND);
    assertThat(map.toNs(4 * HERTZ)).isEqualTo(Long.MAX_VALUE / 2 - SECOND);
    assertThat(map.toNs(26 * HERTZ)).isEqualTo(Long.MAX_VALUE / 2 + 21 * SECOND);
  }

  @Test
  void aClockThatIsSlewedIsFollowedFromMarkToMark() {
    map.add(0, 0);
    map.add(1000, 1000);
    map.add(2000, 2200);

    assertThat(map.toNs(500)).isEqualTo(500);
    assertThat(map.toNs(1500)).isEqualTo(1600);
  }

  @Test
  void oneMarkGivesNoRate() {
    map.add(0, 0);

    assertThatIllegalStateException().isThrownBy(() -> map.toNs(1));
  }
}
