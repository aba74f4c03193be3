package dev.tasklight.profile;

/**
 * The profiler of one rank, from {@code World.profiler()}. Use it where several ranks share a JVM,
 * since the static calls of {@link Profiler} cannot tell which of them a shared thread works for.
 *
 * <pre>{@code
 * pool.execute(() -> {
 *   world.profiler().bindThread();
 *   Profiler.mark("loaded");
 * });
 * }</pre>
 */
public interface RankProfiler {
  void on();

  void off();

  boolean isOn();

  void metadata(String key, Object value);

  /** Makes this the rank of the calling thread, for its regions, marks and counters. */
  void bindThread();

  /**
   * Drops the job's profile when it closes, and so leaves an earlier trace in place. It is for a
   * program whose ranks have agreed to refuse their input. It does nothing if any rank starts a
   * graph or makes an annotation.
   */
  void discardIfUnused();
}
