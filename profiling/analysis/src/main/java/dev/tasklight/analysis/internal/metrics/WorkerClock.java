package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.model.WorkerTime;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedThread;
import java.util.Arrays;
import java.util.List;

/**
 * One worker's stopwatch. It counts from the first task's begin to the last task's end, though the
 * last is known only when the trace is over: so it keeps its totals as of the latest end so far.
 */
final class WorkerClock {
  static final int TASK = 0;
  static final int RUNTIME = 1;
  static final int COMM = 2;
  static final int IDLE = 3;
  static final int UNRECORDED = 4;

  /**
   * Time after a pause that looks like the runtime's, but may turn out to belong to a task or an
   * idle span whose begin was not recorded.
   */
  private static final int DOUBTFUL = 5;

  private static final int STATES = 6;

  private final TracedThread thread;
  private final long rankEndNs;
  private final TracedRank.Gap[] gaps;
  private final long[] totals = new long[STATES];
  private final long[] asOfLastEnd = new long[STATES];
  private long sinceNs;
  private int state = RUNTIME;
  private int openTasks;
  private int openIdles;
  private int openComms;
  private int openRoutes;
  private boolean paused;
  private boolean doubtful;

  WorkerClock(TracedThread thread, TracedRank rank) {
    this.thread = thread;
    rankEndNs = rank.endNs();
    gaps = rank.gaps().toArray(TracedRank.Gap[]::new);
  }

  TracedThread thread() {
    return thread;
  }

  int state() {
    return state;
  }

  void restart(long nowNs) {
    Arrays.fill(totals, 0);
    Arrays.fill(asOfLastEnd, 0);
    sinceNs = nowNs;
  }

  /** Charges the time until now to the present state. Call before any change of state. */
  void advance(long nowNs, long lastTaskEndNs) {
    if (sinceNs <= lastTaskEndNs && lastTaskEndNs <= nowNs) {
      charge(lastTaskEndNs);
      System.arraycopy(totals, 0, asOfLastEnd, 0, STATES);
    }
    charge(nowNs);
  }

  /** A task that is inside no activity. The clock then runs ahead of other threads' events. */
  void wholeTask(long beginNs, long endNs) {
    charge(beginNs);
    if (doubtful) {
      settleDoubt(RUNTIME);
    }
    totals[TASK] += endNs - beginNs;
    sinceNs = endNs;
  }

  void task(int change) {
    openTasks += change;
    settleDoubt(RUNTIME);
  }

  void activity(Activity activity, int change) {
    switch (activity) {
      case IDLE -> openIdles += change;
      case ROUTE -> openRoutes += change;
      default -> openComms += change;
    }
    if (activity == Activity.IDLE) {
      settleDoubt(RUNTIME);
    } else {
      updateState();
    }
  }

  void pause(boolean on, long nowNs) {
    paused = on;
    boolean inTask = openTasks > 0 || nowNs < sinceNs;
    doubtful |= !on && !inTask && openIdles == 0;
    updateState();
  }

  /** The thread has left a span that began during a pause. */
  void resumed() {
    settleDoubt(UNRECORDED);
  }

  private void settleDoubt(int verdict) {
    if (doubtful) {
      doubtful = false;
      for (long[] times : List.of(totals, asOfLastEnd)) {
        times[verdict] += times[DOUBTFUL];
        times[DOUBTFUL] = 0;
      }
    }
    updateState();
  }

  private void updateState() {
    if (openTasks > 0) {
      state = TASK;
    } else if (openComms > 0) {
      state = COMM;
    } else if (openRoutes > 0) {
      state = RUNTIME;
    } else if (openIdles > 0) {
      state = IDLE;
    } else if (paused) {
      state = UNRECORDED;
    } else {
      state = doubtful ? DOUBTFUL : RUNTIME;
    }
  }

  private void charge(long untilNs) {
    if (untilNs > sinceNs) {
      long blindNs = state == RUNTIME || state == DOUBTFUL ? blindNs(sinceNs, untilNs) : 0;
      totals[state] += untilNs - sinceNs - blindNs;
      totals[UNRECORDED] += blindNs;
      sinceNs = untilNs;
    }
  }

  /** How much of a stretch is before the thread's start, after the rank's end, or in a gap. */
  private long blindNs(long fromNs, long toNs) {
    long seenFromNs = Math.max(fromNs, thread.startNs());
    long seenToNs = Math.min(toNs, rankEndNs);
    long seenNs = seenToNs - seenFromNs;
    for (TracedRank.Gap gap : gaps) {
      seenNs -= Math.max(0, Math.min(seenToNs, gap.toNs()) - Math.max(seenFromNs, gap.fromNs()));
    }
    return toNs - fromNs - Math.max(0, seenNs);
  }

  /**
   * The totals as of the last task's end.
   *
   * @param filtered whether some tasks left no events, so that runtime cannot be told from them
   */
  WorkerTime result(boolean filtered) {
    long betweenNs = asOfLastEnd[RUNTIME] + asOfLastEnd[DOUBTFUL];
    return new WorkerTime(
        Arrays.stream(asOfLastEnd).sum(),
        asOfLastEnd[TASK],
        filtered ? 0 : betweenNs,
        asOfLastEnd[COMM],
        asOfLastEnd[IDLE],
        asOfLastEnd[UNRECORDED] + (filtered ? betweenNs : 0));
  }
}
