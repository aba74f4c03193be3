package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.internal.config.TraceOptions;
import dev.tasklight.trace.internal.format.Tags;
import org.jspecify.annotations.Nullable;

/** Whether a rank is recording. Its pauses are spans on a stream of their own. */
final class RecordingSwitch {
  /** The one flag that every event site reads. */
  volatile boolean on;

  /** Told of each change of {@link #on}. */
  Runnable listener = () -> {};

  private final SharedStream pauses;
  private final BackgroundTimer timer;

  /** The trace's {@code for=}, until recording is first switched on; else negative. */
  private long forNsOnceOn = -1;

  private boolean paused;
  private boolean stopped;

  RecordingSwitch(SharedStream pauses, BackgroundTimer timer, boolean stopped) {
    this.timer = timer;
    this.pauses = pauses;
    this.stopped = stopped;
  }

  /** Starts as the trace's {@code paused}, {@code after=} and {@code for=} say. */
  synchronized void start(@Nullable TraceOptions trace, long startNs) {
    long afterNs = trace == null ? -1 : trace.afterNs();
    long forNs = trace == null ? -1 : trace.forNs();
    if (afterNs > 0) {
      beginPause(startNs);
      timer.after(afterNs, () -> set(true));
      switchOffAfter(forNs < 0 ? forNs : afterNs + forNs);
    } else {
      forNsOnceOn = forNs;
      if (trace != null && trace.paused()) {
        beginPause(startNs);
      } else {
        set(true);
      }
    }
  }

  /**
   * A pause begins after the flag is cleared, and ends before it is set. A span is recorded only if
   * the flag is still set after its begin time was read, so none lies wholly inside a pause.
   */
  synchronized void set(boolean wanted) {
    if (stopped || wanted == on) {
      return;
    }
    listener.run();
    if (wanted) {
      endPause();
      on = true;
      switchOffAfter(forNsOnceOn);
      forNsOnceOn = -1;
    } else {
      on = false;
      beginPause(System.nanoTime());
    }
  }

  /** Ends recording for good. This is no pause: the rank is about to close. */
  synchronized void stop() {
    endPause();
    stopped = true;
    on = false;
  }

  private void switchOffAfter(long delayNs) {
    if (delayNs >= 0) {
      timer.after(delayNs, () -> set(false));
    }
  }

  private void endPause() {
    if (paused) {
      pauses.write(writer -> writer.end(System.nanoTime(), false));
      paused = false;
    }
  }

  private void beginPause(long timeNs) {
    if (!stopped) {
      pauses.write(writer -> writer.begin(timeNs, Tags.PAUSE, 0, 0, false));
      paused = true;
    }
  }
}
