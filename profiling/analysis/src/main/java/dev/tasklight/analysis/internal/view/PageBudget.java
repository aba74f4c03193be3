package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The pass that weighs what a full page would hold, over time. It decides whether the page is a
 * summary, and lets a summary tell which windows would fit.
 */
final class PageBudget implements TraceVisitor {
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
  private final byte[] key = new byte[TracedTask.MAX_KEY_BYTES];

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

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    weights[bin(timeNs)] += ITEM + task.sourceCount() + task.copyKey(key) / KEY_BYTES_PER_UNIT;
  }

  @Override
  public void contribution(TracedThread thread, long timeNs, long reduction, long source) {
    weights[bin(timeNs)]++;
  }

  @Override
  public void messageSent(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      @Nullable TracedEdge edge,
      long cause) {
    if (kind.isWork()) {
      weights[bin(timeNs)] += ITEM / 2;
      sends[bin(timeNs)]++;
    }
  }

  @Override
  public void messageReceived(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      boolean sendRecorded) {
    weights[bin(timeNs)] += kind.isWork() ? ITEM / 2 : 0;
  }

  @Override
  public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
    weights[bin(timeNs)] += ITEM;
  }

  @Override
  public void fenceBegin(TracedThread thread, long timeNs, String graph, long epoch) {
    weights[bin(timeNs)] += ITEM;
  }

  @Override
  public void gcBegin(TracedThread thread, long timeNs, String collector) {
    weights[bin(timeNs)] += ITEM;
  }

  @Override
  public void pauseBegin(TracedThread thread, long timeNs) {
    weights[bin(timeNs)] += ITEM;
  }

  private int bin(long timeNs) {
    return (int) Math.max(0, Math.min(BINS - 1, (timeNs - fromNs) / binNs));
  }
}
