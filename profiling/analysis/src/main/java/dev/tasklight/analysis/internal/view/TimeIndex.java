package dev.tasklight.analysis.internal.view;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Finds the rows of a table that overlap a stretch of time. It keeps the extent of each block of
 * rows, so it is small, and quick if the rows are roughly in order of time.
 */
final class TimeIndex {
  private static final int BLOCK_ROWS = 1024;

  private final long rows;
  private final LongUnaryOperator beginNs;
  private final LongUnaryOperator endNs;
  private final long[] firstBeginNs;
  private final long[] lastEndNs;

  TimeIndex(long rows, LongUnaryOperator beginNs, LongUnaryOperator endNs) {
    this.rows = rows;
    this.beginNs = beginNs;
    this.endNs = endNs;
    firstBeginNs = new long[(int) (rows / BLOCK_ROWS + 1)];
    lastEndNs = new long[firstBeginNs.length];
    Arrays.fill(firstBeginNs, Long.MAX_VALUE);
    Arrays.fill(lastEndNs, Long.MIN_VALUE);
    for (long row = 0; row < rows; row++) {
      int block = (int) (row / BLOCK_ROWS);
      firstBeginNs[block] = Math.min(firstBeginNs[block], beginNs.applyAsLong(row));
      lastEndNs[block] = Math.max(lastEndNs[block], endNs.applyAsLong(row));
    }
  }

  /** The rows that overlap or touch a stretch, in their order. */
  LongStream overlapping(long fromNs, long toNs) {
    return IntStream.range(0, firstBeginNs.length)
        .filter(block -> firstBeginNs[block] <= toNs && lastEndNs[block] >= fromNs)
        .mapToLong(block -> (long) block * BLOCK_ROWS)
        .flatMap(first -> LongStream.range(first, Math.min(rows, first + BLOCK_ROWS)))
        .filter(row -> beginNs.applyAsLong(row) <= toNs && endNs.applyAsLong(row) >= fromNs);
  }
}
