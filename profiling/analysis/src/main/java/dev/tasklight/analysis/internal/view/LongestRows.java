package dev.tasklight.analysis.internal.view;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** Picks the longest rows of a table, in bounded memory. */
final class LongestRows {
  private record Row(long row, long length) {}

  private LongestRows() {}

  /** Returns at most so many of the rows, in rising order. */
  static LongStream of(LongStream rows, int most, LongUnaryOperator length) {
    PriorityQueue<Row> kept = new PriorityQueue<>(Comparator.comparingLong(Row::length));
    rows.forEach(
        row -> {
          long own = length.applyAsLong(row);
          if (kept.size() == most && own > kept.element().length()) {
            kept.remove();
          }
          if (kept.size() < most) {
            kept.add(new Row(row, own));
          }
        });
    return kept.stream().mapToLong(Row::row).sorted();
  }
}
