package dev.tasklight.analysis.internal.timeline;

import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/**
 * A span on a thread.
 *
 * @param task the graph's node of this task or of the one around it, or {@code NONE}
 * @param args known at its begin: a task's key, a loop's iteration, a fence's epoch
 * @param results known at its end: what a task added to counters, a region's values
 */
public record Slice(
    Kind kind,
    String name,
    long beginNs,
    long task,
    Map<String, Object> args,
    Map<String, Object> results) {
  /** What a thread can be in. */
  public enum Kind {
    TASK,
    REGION,
    RUNTIME,
    IDLE,
    FENCE,
    GC,
    PAUSE;

    /** For the viewers in which a blank means idle. */
    public static Set<Kind> allButIdle() {
      return EnumSet.complementOf(EnumSet.of(IDLE));
    }
  }
}
