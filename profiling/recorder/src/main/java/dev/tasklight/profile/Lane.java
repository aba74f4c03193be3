package dev.tasklight.profile;

import dev.tasklight.profile.internal.lifecycle.Sessions;
import dev.tasklight.profile.internal.record.Recorder;

/**
 * A time line for work that is not on a thread, such as a device stream or an I/O queue. The
 * program measures the work itself, and reports it once it has finished.
 *
 * <pre>{@code
 * static final Lane DISK = Lane.named("disk");
 *
 * long beginNs = System.nanoTime();
 * store.writeAsync(tile).thenRun(() -> DISK.span(WRITE, beginNs, System.nanoTime()));
 * }</pre>
 */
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
   * Records finished work, from any thread. Spans may overlap, and come in any order. Those that
   * overlap are put on further rows, named {@code disk (2)} and so on. Those that come too late for
   * any row are sorted into rows when the trace is read.
   *
   * @param beginNs when it began, on the clock of {@link System#nanoTime}
   */
  public void span(Region region, long beginNs, long endNs) {
    if (endNs < beginNs) {
      throw new IllegalArgumentException(describe(region) + " ends before it begins");
    }
    if (Sessions.anyWantsEvents()) {
      Recorder recorder = Sessions.currentRecorder();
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
