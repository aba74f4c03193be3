package dev.tasklight.internal.task;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AuditSamplerTest {
  private static final int TASKS = 2_000_000;

  @Test
  void theFirstTasksAreAllPickedHoweverCostlyTheirAudits() {
    assertThat(picks(new AuditSampler(false), AuditSampler.MOST_FIRST, 8, 1 << 30))
        .isEqualTo(AuditSampler.MOST_FIRST);
    assertThat(picks(new AuditSampler(false), AuditSampler.FEWEST_FIRST, 1 << 30, 1 << 30))
        .isEqualTo(AuditSampler.FEWEST_FIRST);
  }

  @Test
  void laterAuditsGoOnButTakeUnderOnePercentOfTheTime() {
    for (long auditNs : new long[] {1, 30, 1000, 5000}) {
      long later = picks(new AuditSampler(false), TASKS, 8, auditNs) - AuditSampler.MOST_FIRST;
      assertThat(later * auditNs / (1000.0 * TASKS)).isBetween(0.0005, 0.005);
    }
  }

  @Test
  void checkedModePicksEveryTask() {
    assertThat(picks(new AuditSampler(true), 1000, 1 << 30, 1 << 30)).isEqualTo(1000);
  }

  /** Counts the audits among tasks whose bodies take a microsecond. */
  private static long picks(AuditSampler sampler, int tasks, long bytes, long auditNs) {
    long picks = 0;
    for (int task = 0; task < tasks; task++) {
      if (sampler.picksNext()) {
        picks++;
        sampler.audited(bytes, auditNs, 1000);
      }
    }
    return picks;
  }
}
