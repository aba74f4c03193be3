package dev.tasklight.profile;

import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.lifecycle.Sessions;

/** A time line for work that is not on a thread, such as a device stream or an I/O queue. */
public final class Lane {
  private static final long MAX_FUTURE_NS = 1_000_000_000;

  private final String name;

  private Lane(String name) {
    this.name = name;
  }

  public static Lane named(String name) {
    if (name.isEmpty()) {
      throw new IllegalArgumentException("a lane needs a name");
    }
    return new Lane(name);
  }

  /**
   * Records finished work, from any thread. Spans may overlap, and come in any order.
   *
   * @param beginNs when it began, on the clock of {@link System#nanoTime}
   */
  public void span(Region region, long beginNs, long endNs) {
    if (endNs < beginNs) {
      throw new IllegalArgumentException(describe(region) + " ends before it begins");
    }
    if (Sessions.anyWantsEvents()) {
      Recorder recorder = Sessions.current();
      if (endNs - System.nanoTime() > MAX_FUTURE_NS) {
        recorder.warnOnce(
            describe(region)
                + " ends in the future, and is left out; use the times of System.nanoTime()");
      } else {
        recorder.laneSpan(name, region.name, beginNs, endNs);
      }
    }
  }

  private String describe(Region region) {
    return "a span of '" + region.name() + "' on lane '" + name + "'";
  }
}
