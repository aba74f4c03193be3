package dev.tasklight.analysis.internal.view;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A stretch of the timeline that has too many items to list, as equal bins of time. */
record Summary(long fromNs, long binNs, int bins, List<Row> rows) {
  // The tracks of a lane. Those from 0 up are its regions and fences at that depth.
  static final int TASKS = -1;
  static final int STOPS = -2;

  /** The critical path is a track of lane 0. */
  static final int PATH = -3;

  /**
   * One colour of one track. Rows that would be empty are left out.
   *
   * @param shares for each bin, the part of it that this colour filled, of 255; 0 only if none
   */
  @SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
  record Row(int lane, int track, int colour, byte[] shares) {}

  /** Joins summaries whose bins line up, and keeps only so many bins from a time on. */
  static Summary join(List<Summary> pieces, long fromNs, long binNs, int bins) {
    Map<List<Integer>, Row> joined = new LinkedHashMap<>();
    for (Summary piece : pieces) {
      int offset = (int) ((piece.fromNs - fromNs) / binNs);
      int first = Math.max(0, offset);
      int length = Math.min(bins, offset + piece.bins) - first;
      for (Row row : piece.rows) {
        Row whole =
            joined.computeIfAbsent(
                List.of(row.lane, row.track, row.colour),
                fresh -> new Row(row.lane, row.track, row.colour, new byte[bins]));
        System.arraycopy(row.shares, first - offset, whole.shares, first, length);
      }
    }
    return new Summary(fromNs, binNs, bins, List.copyOf(joined.values()));
  }
}
