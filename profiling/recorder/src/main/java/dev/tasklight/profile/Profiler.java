package dev.tasklight.profile;

import dev.tasklight.profile.internal.lifecycle.Sessions;

/** Steers the profiler of the calling thread's rank. Unprofiled, these calls do nothing. */
public final class Profiler {
  private Profiler() {}

  /** Resumes recording on this rank. */
  public static void on() {
    Sessions.setOn(true);
  }

  /** Pauses recording on this rank. Tasks and regions that are open still get their ends. */
  public static void off() {
    Sessions.setOn(false);
  }

  public static boolean isOn() {
    return Sessions.current().isOn();
  }

  /** Says something about the run, at any time. The last value of a key wins. */
  public static void metadata(String key, Object value) {
    Sessions.current().metadata(key, String.valueOf(value));
  }

  /** Names this instant. The analyses take a mark's name as the edge of a window. */
  public static void mark(String name) {
    if (Sessions.anyWantsEvents()) {
      Sessions.currentThread().mark(name);
    }
  }
}
