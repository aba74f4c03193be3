package dev.tasklight.analysis.internal.view;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Keeps a bounded number of the longest items that it is offered. */
final class LongestItems<T> {
  private final int most;
  private final ToLongFunction<T> length;
  private final PriorityQueue<T> kept;

  LongestItems(int most, ToLongFunction<T> length) {
    this.most = most;
    this.length = length;
    kept = new PriorityQueue<>(Comparator.comparingLong(length));
  }

  void offer(T item) {
    if (kept.size() < most) {
      kept.add(item);
    } else if (length.applyAsLong(item) > length.applyAsLong(kept.element())) {
      kept.remove();
      kept.add(item);
    }
  }

  Stream<T> stream() {
    return kept.stream();
  }
}
