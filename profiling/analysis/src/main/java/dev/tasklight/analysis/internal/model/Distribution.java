package dev.tasklight.analysis.internal.model;

import dev.tasklight.trace.internal.support.Units;
import java.util.LongSummaryStatistics;
import org.HdrHistogram.Histogram;

/** Some durations. The percentiles are right to 1%, and the rest is exact. */
public record Distribution(
    long count, long totalNs, long minNs, long p50Ns, long p90Ns, long p99Ns, long maxNs) {
  /** One of its figures as text, or a dash if it is empty. */
  public String show(long ns) {
    return count == 0 ? "-" : Units.time(ns);
  }

  /** Takes durations one by one, in constant memory. */
  public static final class Builder {
    /** Shorter durations come by the million, and counting them is quicker than the histogram. */
    private static final int SHORT_NS = 1024;

    private final Histogram histogram = new Histogram(2);
    private final LongSummaryStatistics exact = new LongSummaryStatistics();
    private final long[] shortCounts = new long[SHORT_NS];

    public void add(long ns) {
      if (ns >= 0 && ns < SHORT_NS) {
        shortCounts[(int) ns]++;
      } else {
        histogram.recordValue(Math.max(0, ns));
        exact.accept(ns);
      }
    }

    public Distribution build() {
      for (int ns = 0; ns < SHORT_NS; ns++) {
        long count = shortCounts[ns];
        if (count > 0) {
          histogram.recordValueWithCount(ns, count);
          exact.combine(new LongSummaryStatistics(count, ns, ns, count * ns));
          shortCounts[ns] = 0;
        }
      }
      if (exact.getCount() == 0) {
        return new Distribution(0, 0, 0, 0, 0, 0, 0);
      }
      return new Distribution(
          exact.getCount(),
          exact.getSum(),
          exact.getMin(),
          percentile(50),
          percentile(90),
          percentile(99),
          exact.getMax());
    }

    private long percentile(double percent) {
      return Math.max(
          exact.getMin(), Math.min(exact.getMax(), histogram.getValueAtPercentile(percent)));
    }
  }
}
