package dev.tasklight.profile;

import dev.tasklight.profile.internal.lifecycle.Sessions;

/**
 * Steers the profiler of the calling thread's rank. What is recorded, and where it goes, is chosen
 * when the program is launched: by {@code --profile}, {@code -Dtasklight.profile} or {@code
 * TASKLIGHT_PROFILE}. So these calls can stay in a program, and write nothing unless it is
 * profiled.
 *
 * <pre>{@code
 * Profiler.metadata("tile", 256);
 * Profiler.off();
 * warmUp();
 * Profiler.on();
 * Profiler.mark("warmed up");
 * }</pre>
 */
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
    return Sessions.currentRecorder().isOn();
  }

  /** Says something about the run, at any time. The last value of a key wins. */
  public static void metadata(String key, Object value) {
    Sessions.currentRecorder().metadata(key, String.valueOf(value));
  }

  /** Names this instant. The analyses take a mark's name as the edge of a window. */
  public static void mark(String name) {
    if (Sessions.anyWantsEvents()) {
      Sessions.currentThread().mark(name);
    }
  }
}
