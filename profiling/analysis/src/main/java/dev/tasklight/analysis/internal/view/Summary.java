package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.WaitChain;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * A timeline too large to hold, as equal bins of time.
 *
 * @param rowOfLane the lane's row in {@code shares}, or -1 if it ran no task; the row after them
 *     all is the critical path's
 * @param shares in Base64, for each row, bin and colour, the part of the bin that it filled, of 255
 */
record Summary(
    long fromNs,
    long binNs,
    int bins,
    List<Integer> rowOfLane,
    int pathRow,
    String shares,
    PageBudget.Profile profile) {
  /** Templates after the seventh share the last colour. */
  private static final int COLOURS = 8;

  private static final int MOST_CELLS = 1 << 20;
  private static final int MOST_BINS = 1 << 15;

  @SuppressWarnings("EnumOrdinal") // The page lists the kinds of wait in the same order.
  static Summary of(ExecutedGraph graph, Lanes lanes, Templates templates, PageBudget budget) {
    List<Integer> rowOfLane = new ArrayList<>();
    int rows = 0;
    for (TracedThread thread : lanes.threads()) {
      rowOfLane.add(graph.taskCount(thread) > 0 ? rows++ : -1);
    }
    int pathRow = rows;
    Grid grid = new Grid(graph, rows + 1);
    for (long node = 0; node < graph.size(); node++) {
      if (graph.isTask(node)) {
        int colour = Math.min(COLOURS - 1, templates.place(graph.template(node)));
        grid.fill(
            rowOfLane.get(lanes.of(graph.thread(node))),
            colour,
            graph.beginNs(node),
            graph.endNs(node));
      }
    }
    WaitChain.criticalPath(
        graph,
        (kind, node, fromNs, toNs) -> {
          grid.fill(pathRow, kind.ordinal(), fromNs, toNs);
          return true;
        });
    return new Summary(
        grid.fromNs, grid.binNs, grid.bins, rowOfLane, pathRow, grid.encoded(), budget.profile());
  }

  private static final class Grid {
    private final long fromNs;
    private final long binNs;
    private final int bins;
    private final long[] filledNs;

    Grid(ExecutedGraph graph, int rows) {
      bins = Math.max(1, Math.min(MOST_BINS, MOST_CELLS / rows));
      fromNs = graph.startNs();
      binNs = graph.wallNs() / bins + 1;
      filledNs = new long[rows * bins * COLOURS];
    }

    void fill(int row, int colour, long beginNs, long endNs) {
      for (long atNs = Math.max(beginNs, fromNs); atNs < endNs; ) {
        int bin = (int) ((atNs - fromNs) / binNs);
        long untilNs = Math.min(endNs, fromNs + (bin + 1) * binNs);
        filledNs[(row * bins + bin) * COLOURS + colour] += untilNs - atNs;
        atNs = untilNs;
      }
    }

    String encoded() {
      byte[] shares = new byte[filledNs.length];
      for (int i = 0; i < shares.length; i++) {
        shares[i] = (byte) Math.min(255, Math.round(255.0 * filledNs[i] / binNs));
      }
      return Base64.getEncoder().encodeToString(shares);
    }
  }
}
