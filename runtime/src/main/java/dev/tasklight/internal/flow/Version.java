package dev.tasklight.internal.flow;

import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.profile.internal.record.ThreadRecorder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A datum's value on this rank between two updates. Readers wait until it exists. The next update
 * also waits for the readers, and then takes the value over. Only the steps that need a version and
 * the datum's cell refer to it, so the collector frees it after its last reader.
 */
final class Version {
  private static final long[] NO_SOURCES = {};

  /** With more readers than this, the trace joins them in a reduction, to bound the memory. */
  private static final int MOST_READER_SOURCES = 32;

  /** Whose task makes it, or null for a copy whose maker this rank does not know. */
  final @Nullable FlowTemplate maker;

  /** The task or message that brought it. Valid once the value is. */
  long source;

  private @Nullable Object value;
  private @Nullable List<Step> waitingReaders;
  private @Nullable Step updater;
  private int unfinishedReaders;
  private long[] readerSources = NO_SOURCES;

  /** What its message counts in the rank's backlog, until a step has used it. */
  private long chargedBytes;

  Version(@Nullable FlowTemplate maker) {
    this.maker = maker;
  }

  /** Only for a step that has waited for this version, or after a fence. */
  Object value() {
    return Objects.requireNonNull(value);
  }

  /** Returns true if the reader need not wait. Otherwise it will be released. */
  synchronized boolean addReader(Step reader) {
    unfinishedReaders++;
    if (value == null) {
      if (waitingReaders == null) {
        waitingReaders = new ArrayList<>(2);
      }
      waitingReaders.add(reader);
    }
    return value != null;
  }

  /** Returns true if the update need not wait. Otherwise it will be released. No reader follows. */
  synchronized boolean addUpdater(Step step) {
    boolean free = value != null && unfinishedReaders == 0;
    updater = free ? null : step;
    return free;
  }

  /** Takes over a message's charge. It returns false if no step will come to take it off. */
  synchronized boolean charge(long bytes) {
    // A copy is always sent for a task, but a version that returns to its owner may just stay.
    boolean awaited = maker == null || unfinishedReaders > 0 || updater != null;
    chargedBytes = awaited ? bytes : 0;
    return awaited;
  }

  /** Called by each step that has used it. */
  void discharge(FlowBacklog backlog) {
    if (chargedBytes != 0) { // Most were never charged, and a charge precedes their publication.
      synchronized (this) {
        if (chargedBytes != 0) {
          backlog.discharge(chargedBytes);
          chargedBytes = 0;
        }
      }
    }
  }

  void publish(Object made, long madeBy, Step step, ThreadContext context) {
    List<Step> readers;
    Step next;
    synchronized (this) {
      value = made;
      source = madeBy;
      readers = waitingReaders;
      waitingReaders = null;
      next = unfinishedReaders == 0 ? updater : null;
    }
    for (int i = 0; readers != null && i < readers.size(); i++) {
      step.release(readers.get(i), context);
    }
    if (next != null) {
      step.release(next, context);
    }
  }

  /** Notes that a reader has finished, which was the given task of the trace, if any. */
  void endRead(long task, Step reader, ThreadContext context) {
    Step next;
    synchronized (this) {
      if (Source.isRecorded(task)) {
        rememberReader(task, context.recorder);
      }
      next = --unfinishedReaders == 0 ? updater : null;
    }
    if (next != null) {
      reader.release(next, context);
    }
  }

  /** The tasks that have read it. Only for its update, which runs after all of them. */
  long[] readerSources() {
    return readerSources;
  }

  private void rememberReader(long task, ThreadRecorder recorder) {
    if (readerSources.length == MOST_READER_SOURCES) {
      long joined = recorder.newReduction();
      for (long earlier : readerSources) {
        recorder.contribution(joined, earlier);
      }
      readerSources = new long[] {joined};
    }
    readerSources = Arrays.copyOf(readerSources, readerSources.length + 1);
    readerSources[readerSources.length - 1] = task;
  }
}
