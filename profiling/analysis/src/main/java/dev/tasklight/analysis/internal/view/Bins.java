package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Adds up, exactly, how long each colour of each track filled each of some equal bins of time. */
final class Bins {
  /**
   * Templates after the seventh share the last colour. Each kind of wait and of span needs one of
   * its own, so there must be no more kinds than this.
   */
  private static final int COLOURS = 8;

  /** The page draws no deeper regions. */
  private static final int DEPTHS = 12;

  private static final int ROWS_OF_A_LANE = (DEPTHS - Summary.PATH) * COLOURS;

  private final long fromNs;
  private final long binNs;
  private final int bins;

  /** By lane, row and bin. Lanes and rows are made when something first fills them. */
  private final long[][][] filledNs;

  Bins(int lanes, long fromNs, long binNs, int bins) {
    this.fromNs = fromNs;
    this.binNs = binNs;
    this.bins = bins;
    filledNs = new long[lanes][][];
  }

  /** About how many rows a summary of a run can have. */
  static int rowsOf(ExecutedGraph graph, Lanes lanes, Spans spans) {
    long ran = graph.trace().templates().stream().filter(each -> graph.taskCount(each) > 0).count();
    long workers = lanes.threads().stream().filter(each -> graph.taskCount(each) > 0).count();
    int ofSpans = IntStream.of(spans.depthsByLane()).map(each -> Math.min(DEPTHS, each)).sum();
    int ofStops = graph.selection().ranks().size();
    return (int) (workers * Math.min(COLOURS, ran)) + ofSpans + ofStops + COLOURS;
  }

  /** Takes the template's place on the page. */
  void addTask(int lane, int template, long beginNs, long endNs) {
    fill(lane, Summary.TASKS, Math.min(COLOURS - 1, template), beginNs, endNs);
  }

  @SuppressWarnings("EnumOrdinal") // The page lists the kinds of wait in the same order.
  void add(Part.Step step) {
    fill(0, Summary.PATH, step.kind().ordinal(), step.beginNs(), step.endNs());
  }

  @SuppressWarnings("EnumOrdinal") // The page lists the kinds of span in the same order.
  void add(Part.Span span) {
    int track = span.kind().stopsRank() ? Summary.STOPS : span.depth();
    if (track < DEPTHS) {
      fill(span.lane(), track, span.kind().ordinal(), span.beginNs(), span.endNs());
    }
  }

  /** Adds the sums of one half of this stretch, whose bins are half as long. */
  void addHalf(Bins half) {
    int offset = (int) ((half.fromNs - fromNs) / binNs);
    half.forEachRow(
        (lane, row, fine) -> {
          long[] coarse = row(lane, row);
          for (int bin = 0; bin < fine.length; bin++) {
            coarse[offset + bin / 2] += fine[bin];
          }
        });
  }

  Summary summary() {
    List<Summary.Row> rows = new ArrayList<>();
    forEachRow(
        (lane, row, sums) -> {
          byte[] shares = new byte[bins];
          for (int bin = 0; bin < bins; bin++) {
            long share = Math.min(255, Math.round(255.0 * sums[bin] / binNs));
            shares[bin] = (byte) (sums[bin] == 0 ? 0 : Math.max(1, share));
          }
          rows.add(new Summary.Row(lane, row / COLOURS + Summary.PATH, row % COLOURS, shares));
        });
    return new Summary(fromNs, binNs, bins, rows);
  }

  private void fill(int lane, int track, int colour, long beginNs, long endNs) {
    long lastNs = Math.min(endNs, fromNs + bins * binNs);
    for (long atNs = Math.max(beginNs, fromNs); atNs < lastNs; ) {
      int bin = (int) ((atNs - fromNs) / binNs);
      long untilNs = Math.min(lastNs, fromNs + (bin + 1) * binNs);
      row(lane, (track - Summary.PATH) * COLOURS + colour)[bin] += untilNs - atNs;
      atNs = untilNs;
    }
  }

  private long[] row(int lane, int row) {
    if (filledNs[lane] == null) {
      filledNs[lane] = new long[ROWS_OF_A_LANE][];
    }
    if (filledNs[lane][row] == null) {
      filledNs[lane][row] = new long[bins];
    }
    return filledNs[lane][row];
  }

  private interface RowSink {
    void accept(int lane, int row, long[] sums);
  }

  private void forEachRow(RowSink sink) {
    for (int lane = 0; lane < filledNs.length; lane++) {
      for (int row = 0; filledNs[lane] != null && row < ROWS_OF_A_LANE; row++) {
        if (filledNs[lane][row] != null) {
          sink.accept(lane, row, filledNs[lane][row]);
        }
      }
    }
  }
}
