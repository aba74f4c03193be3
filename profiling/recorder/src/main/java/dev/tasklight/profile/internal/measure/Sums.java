package dev.tasklight.profile.internal.measure;

import dev.tasklight.trace.Step;
import dev.tasklight.trace.internal.format.EventWriter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ToIntFunction;

/** Adds up what the tallies of a rank's threads have gained, and writes it. Not thread-safe. */
final class Sums {
  private static final Step[] STEPS = Step.values();
  private static final int MOST_TEMPLATES = 4096;

  /** Any thread adds a tally here when it changes while it is not watched. */
  final Queue<Tally> changes = new ConcurrentLinkedQueue<>();

  private final Set<Tally> watched = new LinkedHashSet<>();
  private final Map<Integer, Waits> waitsByTemplate = new HashMap<>();
  private final ToIntFunction<String> names;

  Sums(ToIntFunction<String> names) {
    this.names = names;
  }

  /** Whether there is certainly nothing to write. */
  boolean isEmpty() {
    return watched.isEmpty() && changes.isEmpty();
  }

  Waits waitsOf(int template) {
    if (waitsByTemplate.size() == MOST_TEMPLATES) {
      waitsByTemplate.clear();
    }
    return waitsByTemplate.computeIfAbsent(template, unused -> new Waits());
  }

  /**
   * Writes the gains since the last call.
   *
   * @param forgetsIdle whether to stop watching the tallies that have gained nothing. That takes
   *     two such calls, a tick apart, since an owner that is just adding may not yet see the first.
   */
  void write(EventWriter out, long nowNs, boolean forgetsIdle) {
    for (Tally tally = changes.poll(); tally != null; tally = changes.poll()) {
      watched.add(tally);
    }
    Map<Tally.Subject, long[]> sums = new LinkedHashMap<>();
    for (Iterator<Tally> tallies = watched.iterator(); tallies.hasNext(); ) {
      Tally tally = tallies.next();
      long[] gains = tally.takeGains();
      if (!Arrays.equals(gains, new long[gains.length])) {
        sums.merge(tally.subject(), gains, Sums::add);
      } else if (forgetsIdle && tally.watched) {
        tally.watched = false;
      } else if (forgetsIdle) {
        tallies.remove();
      }
    }
    sums.forEach((subject, sum) -> write(out, nowNs, subject, sum));
  }

  private void write(EventWriter out, long nowNs, Tally.Subject of, long[] sum) {
    switch (of.what()) {
      case Tally.TASKS -> writeTaskTime(out, nowNs, of.template(), sum);
      case Tally.GAPS -> out.coreWait(nowNs, sum[0], sum[1]);
      case Tally.DROPPED_SENDS -> out.droppedSends(nowNs, of.template(), of.part(), sum[0]);
      default ->
          out.steps(
              nowNs, STEPS[of.what()], of.template(), of.part(), sum[0], sum[1], sum[2], false);
    }
  }

  private void writeTaskTime(EventWriter out, long nowNs, int template, long[] sum) {
    Waits waits = waitsOf(template);
    long asleepNs = sum[TaskTally.ASLEEP];
    long starvedNs = sum[TaskTally.STARVED];
    long cpuNs = sum[TaskTally.WALL] - starvedNs - sum[TaskTally.GC] - asleepNs;
    Waits.ForLock forLock = waits.add(sum[TaskTally.WALL], asleepNs, cpuNs + starvedNs);
    long asleepForLockNs = forLock.asleepNs();
    long awakeForLockNs = forLock.awakeNs();
    long spinningNs = (long) ((double) awakeForLockNs * cpuNs / Math.max(1, cpuNs + starvedNs));
    long wokenNs = Math.min(starvedNs, awakeForLockNs - spinningNs);
    long lockNs = asleepForLockNs + spinningNs + wokenNs;
    String lock = lockNs == 0 ? "" : waits.takeLock();
    out.taskTime(
        nowNs,
        template,
        lock.isEmpty() ? EventWriter.NO_LOCK : names.applyAsInt(lock),
        sum[TaskTally.COUNT],
        cpuNs - spinningNs,
        starvedNs - wokenNs,
        lockNs,
        asleepNs - asleepForLockNs,
        sum[TaskTally.GC],
        sum[TaskTally.ALLOCATED]);
  }

  private static long[] add(long[] sum, long[] more) {
    Arrays.setAll(sum, i -> sum[i] + more[i]);
    return sum;
  }
}
