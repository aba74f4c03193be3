package dev.tasklight.analysis.internal.export.otf2;

import dev.tasklight.analysis.internal.timeline.MessageEnd;
import dev.tasklight.analysis.internal.timeline.Slice;
import dev.tasklight.analysis.internal.timeline.TimelineSink;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedThread;
import java.util.LinkedHashSet;
import java.util.Set;

/** What has to be known before the first event is written, from a first play of the timeline. */
final class Census implements TimelineSink {
  /** How many calls a sink gets for each thread. */
  final long[] calls;

  /** The names of the counters that tasks added to. */
  final Set<String> added = new LinkedHashSet<>();

  final Set<TracedCounter> sampled = new LinkedHashSet<>();

  Census(Trace trace) {
    calls = new long[trace.threads().size()];
  }

  @Override
  public void begin(TracedThread thread, Slice slice) {
    calls[thread.index()]++;
  }

  @Override
  public void end(TracedThread thread, long timeNs, Slice slice, Ending ending) {
    calls[thread.index()]++;
    if (slice.kind() == Slice.Kind.TASK) {
      added.addAll(slice.results().keySet());
    }
  }

  @Override
  public void message(TracedThread thread, long timeNs, MessageEnd message) {
    calls[thread.index()]++;
  }

  @Override
  public void mark(TracedThread thread, long timeNs, String name) {
    calls[thread.index()]++;
  }

  @Override
  public void sample(TracedThread thread, long timeNs, TracedCounter counter, double value) {
    calls[thread.index()]++;
    sampled.add(counter);
  }
}
