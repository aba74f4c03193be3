package dev.tasklight.profile.internal.record;

import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.EventWriter;
import java.util.ArrayDeque;
import java.util.Arrays;

/**
 * The tasks, regions and activities that are open on one thread, recorded or not. It keeps the
 * trace properly nested even if the program closes regions in the wrong order.
 */
final class SpanStack {
  static final Object TASK = "a task";
  static final Object FENCE = "a fence";

  /** Regions leave this many levels to the runtime's own spans. */
  static final int MAX_REGION_DEPTH = Chunks.MAX_DEPTH - 16;

  private static final int MAX_ENDED_EARLY = 64;

  private final Recorder recorder;
  private final EventWriter writer;

  /** A RegionName, an Activity, or one of the two above. */
  private Object[] subjects = new Object[4];

  private boolean[] recorded = new boolean[4];
  private int depth;
  private int recordedRegions;

  /** What was added to counters since the innermost recorded region last became the innermost. */
  private final CounterDeltas deltas = new CounterDeltas();

  /** Regions that had to be ended early, and whose own close is still to come. */
  private final ArrayDeque<RegionName> endedEarly = new ArrayDeque<>(0);

  SpanStack(Recorder recorder, EventWriter writer) {
    this.recorder = recorder;
    this.writer = writer;
  }

  void push(Object subject, boolean isRecorded) {
    if (depth == subjects.length) {
      subjects = Arrays.copyOf(subjects, depth * 2);
      recorded = Arrays.copyOf(recorded, depth * 2);
    }
    // The same subject is usually in this place already, and storing a reference costs a write
    // barrier.
    if (!isAt(depth, subject)) {
      subjects[depth] = subject;
    }
    recorded[depth++] = isRecorded;
  }

  /** Called before a region's begin is written. */
  void beforeRecordedRegion(long nowNs) {
    deltas.writeForRegion(writer, recorder.ids, nowNs);
    recordedRegions++;
  }

  void addToRegion(CounterName counter, long amount) {
    if (recordedRegions > 0 && (recorder.measures() || recorder.config().report() != null)) {
      deltas.add(counter, amount);
    }
  }

  boolean isInnermostRecorded(Object subject) {
    return depth > 0 && isAt(depth - 1, subject) && recorded[depth - 1];
  }

  /** Ends the innermost span of this subject, and any that were left open inside it. */
  boolean pop(Object subject, boolean failed) {
    if (depth > 0 && isAt(depth - 1, subject) && endedEarly.isEmpty()) {
      return popInnermost(failed);
    }
    return popOutOfOrder(subject, failed);
  }

  /** Ends all that a thread which has died left open. */
  void popAll() {
    while (depth > 0) {
      popInnermost(false);
    }
    endedEarly.clear();
  }

  private boolean popInnermost(boolean failed) {
    boolean wasRecorded = recorded[--depth];
    if (wasRecorded) {
      long nowNs = System.nanoTime();
      if (recordedRegions > 0 && subjects[depth] instanceof RegionName) {
        deltas.writeForRegion(writer, recorder.ids, nowNs);
        recordedRegions--;
      }
      writer.end(nowNs, failed);
    }
    return wasRecorded;
  }

  private boolean popOutOfOrder(Object subject, boolean failed) {
    int level = levelOf(subject);
    if (level >= 0 && level == depth - 1) {
      return popInnermost(failed);
    }
    if (subject instanceof RegionName region && endedEarly.removeLastOccurrence(region)) {
      return false;
    }
    if (level < 0) {
      if (subject instanceof RegionName) {
        recorder.warnOnce(
            describe(subject)
                + " was closed where it is not open; it must be closed once, by the thread and the task that entered it");
      }
      return false;
    }
    while (depth - 1 > level) {
      if (subjects[depth - 1] instanceof RegionName inner) {
        recorder.warnOnce(
            describe(subject)
                + " ended while "
                + describe(inner)
                + " inside it was still open; both end there");
        if (endedEarly.size() == MAX_ENDED_EARLY) {
          endedEarly.removeFirst();
        }
        endedEarly.addLast(inner);
      }
      popInnermost(false);
    }
    return popInnermost(failed);
  }

  /** A region cannot end a span of the runtime's, so the search for one stops there. */
  private int levelOf(Object subject) {
    for (int level = depth - 1; level >= 0; level--) {
      if (isAt(level, subject)) {
        return level;
      }
      if (subject instanceof RegionName && !(subjects[level] instanceof RegionName)) {
        break;
      }
    }
    return -1;
  }

  private boolean isAt(int level, Object subject) {
    return subjects[level] == subject;
  }

  private static String describe(Object subject) {
    return subject instanceof RegionName region
        ? "region '" + region.name + "'"
        : subject.toString();
  }
}
