package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.window.Selection;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Weighs what a full page would hold, over time. It decides whether the page is a summary, and lets
 * a summary tell which windows would fit.
 */
final class PageBudget {
  /** The greatest weight of a full page. A unit of weight stands for at most about 10 bytes. */
  static final long LIMIT = 1_000_000;

  static final int ITEM = 4;
  private static final int KEY_BYTES_PER_UNIT = 8;
  private static final int BINS = 16_384;

  private final long fromNs;
  private final long toNs;
  private final long binNs;
  private final long[] weights = new long[BINS];
  private final long[] sends = new long[BINS];

  /** The weight of each bin, and the messages sent in it. */
  record Profile(long limit, long binNs, List<Long> weights, List<Long> sends) {}

  PageBudget(Selection selection) {
    fromNs = selection.fromNs();
    toNs = Math.max(fromNs + 1, selection.toNs());
    binNs = (toNs - fromNs) / BINS + 1;
  }

  long fromNs() {
    return fromNs;
  }

  long toNs() {
    return toNs;
  }

  boolean fits() {
    return LongStream.of(weights).sum() <= LIMIT;
  }

  Profile profile() {
    return new Profile(
        LIMIT,
        binNs,
        LongStream.of(weights).boxed().toList(),
        LongStream.of(sends).boxed().toList());
  }

  /** Weighs a region, a fence, a collection or a pause. */
  void addSpan(long beginNs) {
    weights[bin(beginNs)] += ITEM;
  }

  /** Weighs the tasks with their inputs and keys, and the messages. */
  void addGraph(ExecutedGraph graph) {
    for (long node = 0; node < graph.size(); node++) {
      int bin = bin(graph.beginNs(node));
      long inputs = graph.inputsEnd(node) - graph.firstInput(node);
      switch (graph.kind(node)) {
        case TASK -> weights[bin] += ITEM + inputs + graph.keyBytes(node) / KEY_BYTES_PER_UNIT;
        case MESSAGE -> {
          weights[bin] += ITEM;
          sends[bin] += graph.hasBegin(node) ? 1 : 0;
        }
        case FOLD -> weights[bin]++;
        default -> {}
      }
    }
  }

  private int bin(long timeNs) {
    return (int) Math.max(0, Math.min(BINS - 1, (timeNs - fromNs) / binNs));
  }
}
