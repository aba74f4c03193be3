package dev.tasklight.profile.internal.record;

import dev.tasklight.trace.internal.format.EventWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/** What one thread has added to users' counters, in all and in its running task. */
final class CounterTotals {
  private static final AtomicLongArray NO_TOTALS = new AtomicLongArray(0);

  /** Written by its thread only, and read by any. */
  private volatile AtomicLongArray totals = NO_TOTALS;

  private final List<CounterName> touched = new ArrayList<>();
  private long[] deltas = new long[0];

  void add(CounterName counter, long amount, boolean inRecordedTask) {
    int index = counter.index();
    AtomicLongArray all = index < totals.length() ? totals : grow(index);
    all.setRelease(index, all.getPlain(index) + amount);
    if (inRecordedTask && amount != 0) {
      if (deltas[index] == 0) {
        touched.add(counter);
      }
      deltas[index] += amount;
    }
  }

  long total(CounterName counter) {
    AtomicLongArray all = totals;
    return counter.index() < all.length() ? all.get(counter.index()) : 0;
  }

  boolean hasDeltas() {
    return !touched.isEmpty();
  }

  void writeDeltas(EventWriter writer, DefinitionIds ids) {
    for (int i = 0; i < touched.size(); i++) {
      CounterName counter = touched.get(i);
      if (deltas[counter.index()] != 0) {
        writer.counterDelta(ids.counter(counter.name(), counter.unit()), deltas[counter.index()]);
        deltas[counter.index()] = 0;
      }
    }
    touched.clear();
  }

  private AtomicLongArray grow(int index) {
    AtomicLongArray grown = new AtomicLongArray(2 * index + 8);
    for (int i = 0; i < totals.length(); i++) {
      grown.set(i, totals.get(i));
    }
    deltas = Arrays.copyOf(deltas, grown.length());
    totals = grown;
    return grown;
  }
}
