package dev.tasklight.profile.internal.record;

import dev.tasklight.trace.internal.format.Tags;

/** Whether a rank is recording. Its pauses are spans on a stream of their own. */
final class RecordingSwitch {
  /** The one flag that every event site reads. */
  volatile boolean on;

  private final SharedStream pauses;
  private boolean paused;
  private boolean stopped;

  RecordingSwitch(SharedStream pauses, boolean stopped) {
    this.pauses = pauses;
    this.stopped = stopped;
  }

  synchronized void start(boolean atOnce, long startNs) {
    if (atOnce) {
      set(true);
    } else {
      beginPause(startNs);
    }
  }

  /**
   * A pause begins after the flag falls and ends before it rises. A span is recorded only if the
   * flag is up after its begin time was read, so none lies wholly inside a pause.
   */
  synchronized void set(boolean wanted) {
    if (stopped || wanted == on) {
      return;
    }
    if (wanted && paused) {
      pauses.write(writer -> writer.end(System.nanoTime(), false));
      paused = false;
    }
    on = wanted;
    if (!wanted) {
      beginPause(System.nanoTime());
    }
  }

  /** Ends recording for good. This is no pause: the rank is about to close. */
  synchronized void stop() {
    if (paused) {
      pauses.write(writer -> writer.end(System.nanoTime(), false));
      paused = false;
    }
    stopped = true;
    on = false;
  }

  private void beginPause(long timeNs) {
    if (!stopped) {
      pauses.write(writer -> writer.begin(timeNs, Tags.PAUSE, 0, 0, false));
      paused = true;
    }
  }
}
