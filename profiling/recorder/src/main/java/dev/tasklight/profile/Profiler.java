package dev.tasklight.profile;

import dev.tasklight.profile.internal.Recorders;

/** Steers the profiler of the calling thread's rank. Unprofiled, these calls do nothing. */
public final class Profiler {
  private Profiler() {}

  /** Resumes recording on this rank. */
  public static void on() {
    Recorders.setOn(true);
  }

  /** Pauses recording on this rank. Tasks and regions that are open still get their ends. */
  public static void off() {
    Recorders.setOn(false);
  }

  public static boolean isOn() {
    return Recorders.current().isOn();
  }

  /** Says something about the run, at any time. The last value of a key wins. */
  public static void metadata(String key, Object value) {
    Recorders.current().metadata(key, String.valueOf(value));
  }

  /** Names this instant. The analyses take a mark's name as the edge of a window. */
  public static void mark(String name) {
    if (Recorders.anyWantsEvents()) {
      Recorders.currentThread().mark(name);
    }
  }
}
