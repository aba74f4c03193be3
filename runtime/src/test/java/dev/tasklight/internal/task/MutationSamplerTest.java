package dev.tasklight.internal.task;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MutationSamplerTest {
  private static final int TASKS = 2_000_000;

  @Test
  void theFirstTasksAreAllPickedHoweverCostlyTheirAudits() {
    assertThat(picks(new MutationSampler(false), MutationSampler.MOST_FIRST, 8, 1 << 30))
        .isEqualTo(MutationSampler.MOST_FIRST);
    assertThat(picks(new MutationSampler(false), 4, 4 << 20, 1 << 30)).isEqualTo(4);
    assertThat(picks(new MutationSampler(false), 2, 1 << 30, 1 << 30)).isEqualTo(2);
  }

  @Test
  void laterAuditsGoOnButTakeUnderOnePercentOfTheTime() {
    for (long checkNs : new long[] {1, 30, 1000, 5000}) {
      long later =
          picks(new MutationSampler(false), TASKS, 8, checkNs) - MutationSampler.MOST_FIRST;
      assertThat(later * checkNs / (1000.0 * TASKS)).isBetween(0.0005, 0.005);
    }
  }

  @Test
  void checkedModePicksEveryTask() {
    assertThat(picks(new MutationSampler(true), 1000, 1 << 30, 1 << 30)).isEqualTo(1000);
  }

  /** Counts the audits among tasks whose bodies take a microsecond. */
  private static long picks(MutationSampler sampler, int tasks, long bytes, long checkNs) {
    long picks = 0;
    for (int task = 0; task < tasks; task++) {
      if (sampler.picksNext()) {
        picks++;
        sampler.checked(bytes, checkNs, 1000);
      }
    }
    return picks;
  }
}
