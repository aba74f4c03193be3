package dev.tasklight.profile;

/** The profiler of one rank, for when the static calls of {@link Profiler} would be ambiguous. */
public interface RankProfiler {
  void on();

  void off();

  boolean isOn();

  void metadata(String key, Object value);

  /** Makes this the rank of the calling thread, for its regions, marks and counters. */
  void bindThread();
}
