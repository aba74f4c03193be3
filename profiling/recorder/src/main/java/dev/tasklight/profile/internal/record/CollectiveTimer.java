package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.internal.measure.RankMeter;
import dev.tasklight.trace.internal.format.EventWriter;
import org.jspecify.annotations.Nullable;

/** Records one thread's part in the calls that all ranks make together, other than fences. */
public final class CollectiveTimer {
  /** The thread's messages since the call began, apart from those that carry work. */
  long sentBytes;

  private final Recorder recorder;
  private final @Nullable RankMeter meter;
  private final EventWriter writer;
  private long beginNs;

  CollectiveTimer(Recorder recorder, @Nullable RankMeter meter, EventWriter writer) {
    this.recorder = recorder;
    this.meter = meter;
    this.writer = writer;
  }

  public void begin() {
    if (meter != null) {
      sentBytes = 0;
      beginNs = System.nanoTime();
    }
  }

  /** {@code call} must be the same on all ranks. A call that throws need not be ended. */
  public void end(String call) {
    if (meter != null) {
      long ordinal = meter.countCollective(call);
      if (recorder.isOn()) {
        writer.collective(beginNs, System.nanoTime(), recorder.ids.name(call), ordinal, sentBytes);
      }
    }
  }
}
