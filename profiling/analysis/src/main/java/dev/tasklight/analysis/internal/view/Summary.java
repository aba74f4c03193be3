package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.trace.TracedThread;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A timeline too large to hold, as equal bins of time.
 *
 * @param rowOfLane the lane's row in {@code shares}, or -1 if it ran no task; the row after them
 *     all is the critical path's
 * @param shares in Base64, for each row, bin and colour, the part of the bin that it filled, of 255
 */
record Summary(
    long fromNs, long binNs, int bins, List<Integer> rowOfLane, int pathRow, String shares) {

  /** Adds tasks and steps up into bins. */
  static final class Builder {
    /** Templates after the seventh share the last colour. */
    private static final int COLOURS = 8;

    private static final int MOST_CELLS = 1 << 20;

    private final ExecutedGraph graph;
    private final Lanes lanes;
    private final int[] rowOfLane;
    private final int pathRow;
    private final long fromNs;
    private final long toNs;
    private final long binNs;
    private final int bins;
    private final long[] filledNs;

    Builder(ExecutedGraph graph, Lanes lanes, long fromNs, long toNs, int mostBins) {
      this.graph = graph;
      this.lanes = lanes;
      this.fromNs = fromNs;
      this.toNs = toNs;
      rowOfLane = new int[lanes.threads().size()];
      int rows = 0;
      for (TracedThread thread : lanes.threads()) {
        rowOfLane[lanes.of(thread)] = graph.taskCount(thread) > 0 ? rows++ : -1;
      }
      pathRow = rows;
      bins = Math.max(1, Math.min(mostBins, MOST_CELLS / (rows + 1)));
      binNs = (toNs - fromNs) / bins + 1;
      filledNs = new long[(rows + 1) * bins * COLOURS];
    }

    void addTask(long task, Templates templates) {
      int colour = Math.min(COLOURS - 1, templates.place(graph.template(task)));
      fill(rowOfLane[lanes.of(graph.thread(task))], colour, graph.beginNs(task), graph.endNs(task));
    }

    @SuppressWarnings("EnumOrdinal") // The page lists the kinds of wait in the same order.
    void addStep(Part.Step step) {
      fill(pathRow, step.kind().ordinal(), step.beginNs(), step.endNs());
    }

    Summary build() {
      byte[] shares = new byte[filledNs.length];
      for (int i = 0; i < shares.length; i++) {
        shares[i] = (byte) Math.min(255, Math.round(255.0 * filledNs[i] / binNs));
      }
      List<Integer> rows = IntStream.of(rowOfLane).boxed().toList();
      return new Summary(
          fromNs, binNs, bins, rows, pathRow, Base64.getEncoder().encodeToString(shares));
    }

    private void fill(int row, int colour, long beginNs, long endNs) {
      long lastNs = Math.min(endNs, toNs);
      for (long atNs = Math.max(beginNs, fromNs); atNs < lastNs; ) {
        int bin = (int) ((atNs - fromNs) / binNs);
        long untilNs = Math.min(lastNs, fromNs + (bin + 1) * binNs);
        filledNs[(row * bins + bin) * COLOURS + colour] += untilNs - atNs;
        atNs = untilNs;
      }
    }
  }
}
