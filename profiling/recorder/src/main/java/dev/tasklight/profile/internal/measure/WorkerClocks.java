package dev.tasklight.profile.internal.measure;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds out how much of a worker's time in tasks was spent off the CPU, and why.
 *
 * <p>A thread's CPU clock takes up to a microsecond to read, which is too much for a short task. So
 * it is read after each long task, after each long gap between tasks, and otherwise once a
 * millisecond. The time off the CPU since the last reading goes first to the long task, then to the
 * gaps, where an idle worker parks, and only what is left to the short tasks.
 */
final class WorkerClocks {
  static final long LONG_NS = 100_000;
  private static final long PERIOD_NS = 1_000_000;

  /** Less time off the CPU than this is not worth asking the kernel about. */
  private static final long LEAST_OFF_NS = 10_000;

  private static final long MS = 1_000_000;

  final RunQueueClock runQueue = new RunQueueClock();

  /** Whether the worker has been idle since its clocks were last read. */
  private boolean idled;

  private final GapTally gaps;
  private final List<TaskTally> unsettled = new ArrayList<>();
  private long cpuNs = Jvm.THREADS.getCurrentThreadCpuTime();
  private long waitedNs = runQueue.waitedNs();
  private long gcCount = Jvm.gcCount();
  private long gcMs = Jvm.gcMs();
  private long readNs = System.nanoTime();
  private long lastEndNs = readNs;

  // The shares of the time off the CPU in the stretch that is being settled.
  private double starvedShare;
  private double gcShare;

  WorkerClocks(GapTally gaps) {
    this.gaps = gaps;
  }

  /** Returns the time at which the task begins, which is later if the clocks had to be read. */
  long beforeTask(long nowNs) {
    if (nowNs - lastEndNs < LONG_NS) {
      return nowNs;
    }
    settle(nowNs, null, 0);
    readNs = System.nanoTime();
    return readNs;
  }

  /** A long gap before the worker idles is settled by itself, since it was not idle in that. */
  void idleBegin(long nowNs) {
    if (nowNs - lastEndNs >= LONG_NS && nowNs - readNs >= LONG_NS) {
      settle(nowNs, null, 0);
    }
    idled = true;
  }

  void afterTask(TaskTally tally, long ns, long endNs) {
    lastEndNs = endNs;
    if (ns >= LONG_NS) {
      settle(endNs, tally, ns);
      return;
    }
    if (tally.unsettledNs == 0 && ns > 0) {
      unsettled.add(tally);
    }
    tally.unsettledNs += ns;
    if (endNs - readNs >= PERIOD_NS) {
      settle(endNs, null, 0);
    }
  }

  private void settle(long nowNs, @Nullable TaskTally longTask, long longNs) {
    long wallNs = nowNs - readNs;
    long offNs = readOffCpuNs(wallNs, nowNs);
    readNs = nowNs;
    long shortNs = 0;
    for (int i = 0; i < unsettled.size(); i++) {
      shortNs += unsettled.get(i).unsettledNs;
    }
    if (longTask != null) {
      charge(longTask, Math.min(offNs, longNs));
    }
    long inGapsNs = Math.min(offNs - longNs, wallNs - longNs - shortNs);
    gaps.add((long) (inGapsNs * starvedShare), idled);
    idled = false;
    double shortShare = Math.max(0, offNs - (wallNs - shortNs)) / (double) shortNs;
    for (int i = 0; i < unsettled.size(); i++) {
      TaskTally tally = unsettled.get(i);
      charge(tally, (long) (shortShare * tally.unsettledNs));
      tally.unsettledNs = 0;
    }
    unsettled.clear();
  }

  /** Reads the clocks, returns the time off the CPU, and sets the shares of its causes. */
  private long readOffCpuNs(long wallNs, long endNs) {
    long cpuBeforeNs = cpuNs;
    cpuNs = Jvm.THREADS.getCurrentThreadCpuTime();
    long offNs = wallNs - (cpuNs - cpuBeforeNs);
    // The clock is negative if the program has switched the JVM's measuring of CPU time off.
    if (offNs < LEAST_OFF_NS || cpuNs < 0 || cpuBeforeNs < 0) {
      return 0;
    }
    long waitedBeforeNs = waitedNs;
    waitedNs = runQueue.waitedNs();
    long starvedNs = Math.min(offNs, waitedNs - waitedBeforeNs);
    // Reading the CPU clock is when Linux notices that a time slice is over. So much of the waiting
    // for a core happens right here, after the stretch that is being settled.
    long laterNs = waitedNs - waitedBeforeNs - starvedNs;
    if (laterNs > 0) {
      gaps.add(Math.min(laterNs, System.nanoTime() - endNs), false);
    }
    starvedShare = (double) starvedNs / offNs;
    gcShare = (double) Math.min(offNs - starvedNs, readGcNs()) / offNs;
    return offNs;
  }

  /** At least the collector's pauses since the last call. The JVM rounds them down to whole ms. */
  private long readGcNs() {
    long countBefore = gcCount;
    gcCount = Jvm.gcCount();
    if (gcCount == countBefore) {
      return 0;
    }
    long msBefore = gcMs;
    gcMs = Jvm.gcMs();
    return (gcMs - msBefore + 1) * MS;
  }

  private void charge(TaskTally tally, long offNs) {
    long starvedNs = (long) (offNs * starvedShare);
    long gcNs = Math.min(offNs - starvedNs, (long) (offNs * gcShare));
    tally.starvedNs += starvedNs;
    tally.gcNs += gcNs;
    tally.asleepNs += offNs - starvedNs - gcNs;
  }
}
