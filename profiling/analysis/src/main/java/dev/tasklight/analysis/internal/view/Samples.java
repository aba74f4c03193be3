package dev.tasklight.analysis.internal.view;

import dev.tasklight.trace.TracedCounter;
import java.util.ArrayList;
import java.util.List;

/**
 * One counter's samples on one rank. When thinned, each point is the peak of those it stands for.
 */
final class Samples {
  record Series(
      int rank,
      String name,
      String unit,
      boolean thinned,
      List<Long> timesNs,
      List<Double> values) {}

  private final List<Long> timesNs = new ArrayList<>();
  private final List<Double> values = new ArrayList<>();
  private long perPoint = 1;
  private long seen;

  /** Returns whether this made a new point. */
  boolean add(long timeNs, double value) {
    if (seen++ % perPoint == 0) {
      timesNs.add(timeNs);
      values.add(value);
      return true;
    }
    values.set(size() - 1, Math.max(value, values.get(size() - 1)));
    return false;
  }

  int size() {
    return values.size();
  }

  void halve() {
    int kept = (size() + 1) / 2;
    for (int i = 0; i < kept; i++) {
      timesNs.set(i, timesNs.get(2 * i));
      values.set(i, Math.max(values.get(2 * i), values.get(Math.min(2 * i + 1, size() - 1))));
    }
    timesNs.subList(kept, timesNs.size()).clear();
    values.subList(kept, values.size()).clear();
    perPoint *= 2;
  }

  Series series(int rank, TracedCounter counter) {
    return new Series(rank, counter.name(), counter.unit(), perPoint > 1, timesNs, values);
  }
}
