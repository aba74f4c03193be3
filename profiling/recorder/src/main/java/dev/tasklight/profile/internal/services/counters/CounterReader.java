package dev.tasklight.profile.internal.services.counters;

/** Who reads a counter. Each has resets of its own, so that watching never disturbs the program. */
enum CounterReader {
  PROGRAM,
  /** The set that the profile string prints. */
  LAUNCH,
  /** Statistics and {@code top}, which never reset. */
  OBSERVER
}
