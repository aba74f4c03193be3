package dev.tasklight.profile.internal.measure;

import dev.tasklight.trace.Measurement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets every traced rank of the JVM take a look about 100 times a second. It is one thread for all
 * of them, which runs while there are any.
 */
final class Ticker {
  private static final long PERIOD_NS = 10_000_000;

  /** With very many ranks or workers it ticks less often, so as to stay under 2% of a core. */
  private static final int REST_PER_WORK = 50;

  private static final long LONGEST_PERIOD_NS = 1_000_000_000;

  private static final List<RankMeter> RANKS = new CopyOnWriteArrayList<>();
  private static volatile @Nullable Thread thread;

  private Ticker() {}

  static synchronized void add(RankMeter rank) {
    RANKS.add(rank);
    if (thread == null) {
      Thread started = new Thread(null, Ticker::run, "tasklight-ticker", 0, false);
      started.setDaemon(true);
      thread = started;
      started.start();
    }
  }

  static synchronized void remove(RankMeter rank) {
    if (RANKS.remove(rank) && RANKS.isEmpty()) {
      Thread last = thread;
      thread = null;
      LockSupport.unpark(last);
    }
  }

  private static void run() {
    OtherThreadsMeter others = new OtherThreadsMeter();
    long lastWorkNs = 0;
    while (Thread.currentThread().equals(thread)) {
      CoarseClock.tick();
      long beginNs = Jvm.THREADS.getCurrentThreadCpuTime();
      try {
        for (RankMeter rank : RANKS) {
          rank.tick();
        }
        if (others.isDue()) {
          write(others);
        }
      } catch (OutOfMemoryError programFilledTheHeap) {
        // The tallies keep their totals, so a later tick can take over.
      }
      long workNs = Jvm.THREADS.getCurrentThreadCpuTime() - beginNs;
      // One costly tick, as when classes are loaded, is no reason to slow down.
      long restNs = REST_PER_WORK * Math.min(workNs, lastWorkNs);
      lastWorkNs = workNs;
      LockSupport.parkNanos(Math.max(PERIOD_NS, Math.min(LONGEST_PERIOD_NS, restNs)));
    }
  }

  private static void write(OtherThreadsMeter others) {
    Set<String> workerIds = new HashSet<>();
    for (RankMeter rank : RANKS) {
      rank.addWorkerIdsTo(workerIds);
    }
    List<Measurement.OtherThreads> used = others.read(workerIds);
    for (RankMeter rank : RANKS) {
      if (rank.write(used)) {
        return;
      }
    }
  }
}
