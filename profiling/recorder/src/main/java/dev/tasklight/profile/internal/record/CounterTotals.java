package dev.tasklight.profile.internal.record;

import java.util.concurrent.atomic.AtomicLongArray;

/** What one thread has added to users' counters. */
final class CounterTotals {
  private static final AtomicLongArray NO_TOTALS = new AtomicLongArray(0);

  /** Written by its thread only, and read by any. */
  private volatile AtomicLongArray totals = NO_TOTALS;

  void add(CounterName counter, long amount) {
    int index = counter.index();
    AtomicLongArray all = index < totals.length() ? totals : grow(index);
    all.setRelease(index, all.getPlain(index) + amount);
  }

  long total(CounterName counter) {
    AtomicLongArray all = totals;
    return counter.index() < all.length() ? all.get(counter.index()) : 0;
  }

  private AtomicLongArray grow(int index) {
    AtomicLongArray grown = new AtomicLongArray(2 * index + 8);
    for (int i = 0; i < totals.length(); i++) {
      grown.set(i, totals.get(i));
    }

    totals = grown;
    return grown;
  }
}
