package dev.tasklight.profile.internal.config;

import java.util.List;

/** The options of {@code sample(...)}. */
final class SampleOptions {
  private static final long MS = 1_000_000;

  static final Option<Long> PERIOD =
      new Option<>(
          "period",
          "TIME",
          SampleOptions::readPeriodNs,
          10 * MS,
          "10ms",
          "the time between two samples, at least 1ms");

  static final List<Option<?>> ALL = List.of(PERIOD);

  private SampleOptions() {}

  private static long readPeriodNs(Item item) {
    long periodNs = item.timeNs();
    if (periodNs < MS) {
      throw item.mistake("the period of samples is at least 1ms");
    }
    return periodNs;
  }
}
