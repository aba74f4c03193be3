package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.store.Longs;
import dev.tasklight.analysis.internal.store.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How many of each rank's workers were in some state, over time. Write it all, then read. */
public final class Occupancy {
  private final Scratch scratch;
  private final long[] firstStep;
  private final long[] hint;

  // For each rank, the last stretch found to have no worker in the state. Most queries about a
  // busy rank fall inside it, and need no search.
  private final long[] emptyFromNs;
  private final long[] emptyToNs;

  /** While writing: pairs of a time, and twice the rank plus 1 for a rise. */
  private final Longs changes;

  /** While reading: pairs of a time and the worker time until then, rank after rank. */
  private @Nullable Longs steps;

  Occupancy(Scratch scratch, int ranks) {
    this.scratch = scratch;
    changes = new Longs(scratch);
    firstStep = new long[ranks + 1];
    hint = new long[ranks];
    emptyFromNs = new long[ranks];
    emptyToNs = new long[ranks];
  }

  /** One worker enters (1) or leaves (-1) the state. All have left it by the end. */
  void change(int rank, long timeNs, int change) {
    changes.add(timeNs);
    changes.add(2L * rank + (change > 0 ? 1 : 0));
    firstStep[rank + 1]++;
  }

  /** The worker time that a rank spent in the state during a stretch. */
  public long between(int rank, long fromNs, long toNs) {
    if (steps == null) {
      steps = groupByRank();
    }
    if (fromNs >= emptyFromNs[rank] && toNs <= emptyToNs[rank]) {
      return 0;
    }
    return until(steps, rank, toNs) - until(steps, rank, fromNs);
  }

  private Longs groupByRank() {
    Arrays.parallelPrefix(firstStep, Long::sum);
    System.arraycopy(firstStep, 0, hint, 0, hint.length);
    long[] next = hint.clone();
    int[] workers = new int[hint.length];
    Longs grouped = new Longs(scratch, changes.size());
    for (long at = 0; at < changes.size(); at += 2) {
      long timeNs = changes.get(at);
      int rank = (int) (changes.get(at + 1) >> 1);
      long step = next[rank]++;
      grouped.set(2 * step, timeNs);
      if (step > firstStep[rank]) {
        long elapsedNs = timeNs - grouped.get(2 * step - 2);
        grouped.set(2 * step + 1, grouped.get(2 * step - 1) + workers[rank] * elapsedNs);
      }
      workers[rank] += (changes.get(at + 1) & 1) == 1 ? 1 : -1;
    }
    changes.close();
    return grouped;
  }

  private long until(Longs grouped, int rank, long timeNs) {
    long first = firstStep[rank];
    long last = firstStep[rank + 1] - 1;
    if (last < first || timeNs <= grouped.get(2 * first)) {
      emptyFromNs[rank] = Long.MIN_VALUE;
      emptyToNs[rank] = last < first ? Long.MAX_VALUE : grouped.get(2 * first);
      return 0;
    }
    if (timeNs >= grouped.get(2 * last)) {
      emptyFromNs[rank] = grouped.get(2 * last);
      emptyToNs[rank] = Long.MAX_VALUE;
      return grouped.get(2 * last + 1);
    }
    long at = 2 * find(grouped, rank, first, last, timeNs);
    long workers =
        (grouped.get(at + 3) - grouped.get(at + 1)) / (grouped.get(at + 2) - grouped.get(at));
    if (workers == 0) {
      emptyFromNs[rank] = grouped.get(at);
      emptyToNs[rank] = grouped.get(at + 2);
    }
    return grouped.get(at + 1) + workers * (timeNs - grouped.get(at));
  }

  /**
   * The last step at or before a time. Callers ask about nearby times, so this is an exponential
   * search that starts from the last answer.
   */
  private long find(Longs grouped, int rank, long first, long last, long timeNs) {
    long low = hint[rank];
    long high = low + 1;
    for (long stride = 1; grouped.get(2 * low) > timeNs; stride *= 2) {
      high = low;
      low = Math.max(first, low - stride);
    }
    for (long stride = 1; grouped.get(2 * high) <= timeNs; stride *= 2) {
      low = high;
      high = Math.min(last, high + stride);
    }
    while (high - low > 1) {
      long middle = (low + high) >>> 1;
      if (grouped.get(2 * middle) <= timeNs) {
        low = middle;
      } else {
        high = middle;
      }
    }
    hint[rank] = low;
    return low;
  }
}
