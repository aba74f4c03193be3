package dev.tasklight.trace.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "7ns, 7",
    "1.5ns, 2",
    "20us, 20000",
    "20µs, 20000",
    "20μs, 20000",
    "' 1.5 MS ', 1500000",
    ".5s, 500000000",
    "2.s, 2000000000",
    "1E-3s, 1000000",
    "2m, 120000000000",
    "2min, 120000000000",
    "1h, 3600000000000",
    "1000000000000000001ns, 1000000000000000001"
  })
  void aNumberWithAUnitIsReadExactly(String text, long ns) {
    assertThat(Durations.parseNs(text)).hasValue(ns);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "s", "-1s", "1,5s", "1d", "0d", "1h30m", "1e999s", "warm-up"})
  void anythingElseIsNotATime(String text) {
    assertThat(Durations.parseNs(text)).isEmpty();
  }

  @Test
  void aHugeTimeDoesNotOverflow() {
    assertThat(Durations.parseNs("9e99h")).hasValue(Durations.LONGEST_NS);
  }
}
