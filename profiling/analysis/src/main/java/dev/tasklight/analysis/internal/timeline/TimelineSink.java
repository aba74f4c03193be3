package dev.tasklight.analysis.internal.timeline;

import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;

/** Takes what a {@link Timeline} plays, in time order. Slices nest on their thread. */
public interface TimelineSink {
  default void begin(TracedThread thread, Slice slice) throws IOException {}

  default void end(TracedThread thread, long timeNs, Slice slice, Ending ending)
      throws IOException {}

  default void message(TracedThread thread, long timeNs, MessageEnd message) throws IOException {}

  default void mark(TracedThread thread, long timeNs, String name) throws IOException {}

  /** The thread adds to a counter in its innermost region, and in none inside that. */
  default void addedInRegion(TracedThread thread, TracedCounter counter, long amount) {}

  /** The value is finite. */
  default void sample(TracedThread thread, long timeNs, TracedCounter counter, double value)
      throws IOException {}
}
