package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import java.util.List;
import java.util.stream.LongStream;

/**
 * What a full page would weigh, over time. It decides whether the page is a summary, and lets a
 * summary tell which windows would fit.
 *
 * @param limit the greatest weight of a full page; a unit stands for at most about 10 bytes
 * @param weights of each bin, from the start of the window
 * @param sends the messages sent in each bin
 */
record PageBudget(long limit, long binNs, List<Long> weights, List<Long> sends) {
  static final int ITEM = 4;

  private static final long LIMIT = 1_000_000;
  private static final int KEY_BYTES_PER_UNIT = 8;
  private static final int BINS = 16_384;

  static PageBudget of(ExecutedGraph graph, Spans spans) {
    long fromNs = graph.selection().fromNs();
    long binNs = (graph.selection().toNs() - fromNs) / BINS + 1;
    long[] weights = new long[BINS];
    long[] sends = new long[BINS];
    for (long node = 0; node < graph.size(); node++) {
      int bin = bin(graph.beginNs(node) - fromNs, binNs);
      weights[bin] += weight(graph, node);
      sends[bin] += graph.kind(node) == NodeKind.MESSAGE && graph.hasBegin(node) ? 1 : 0;
    }
    for (long span = 0; span < spans.count(); span++) {
      weights[bin(spans.beginNs(span) - fromNs, binNs)] += ITEM;
    }
    return new PageBudget(
        LIMIT,
        binNs,
        LongStream.of(weights).boxed().toList(),
        LongStream.of(sends).boxed().toList());
  }

  /** The weight of a task with its inputs and its key, of a message, or of a reduction's input. */
  private static long weight(ExecutedGraph graph, long node) {
    long inputs = graph.inputsEnd(node) - graph.firstInput(node);
    return switch (graph.kind(node)) {
      case TASK -> ofTask(graph.keyBytes(node)) + inputs;
      case MESSAGE -> ITEM;
      case FOLD -> 1;
      default -> 0;
    };
  }

  /** The weight of a task without its inputs. */
  static long ofTask(int keyBytes) {
    return (long) ITEM + keyBytes / KEY_BYTES_PER_UNIT;
  }

  boolean fits() {
    return weights.stream().mapToLong(Long::longValue).sum() <= limit;
  }

  private static int bin(long sinceStartNs, long binNs) {
    return (int) Math.max(0, Math.min(BINS - 1, sinceStartNs / binNs));
  }
}
