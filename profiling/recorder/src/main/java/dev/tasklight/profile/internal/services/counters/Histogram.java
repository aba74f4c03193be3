package dev.tasklight.profile.internal.services.counters;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Counts observations by bucket, from any thread. */
public final class Histogram {
  private final double[] bounds;
  private final LongAdder[] counts;

  public Histogram(double[] bounds) {
    if (bounds.length == 0
        || IntStream.range(1, bounds.length).anyMatch(i -> !(bounds[i - 1] < bounds[i]))) {
      throw new IllegalArgumentException(
          "a histogram needs ascending bounds, not " + Arrays.toString(bounds));
    }
    this.bounds = bounds.clone();
    counts = Stream.generate(LongAdder::new).limit(bounds.length + 1L).toArray(LongAdder[]::new);
  }

  public void add(double observation) {
    int found = Arrays.binarySearch(bounds, observation);
    counts[found >= 0 ? found + 1 : -found - 1].increment();
  }

  public List<String> labels() {
    List<String> labels = new ArrayList<>(List.of("<" + CounterPrinter.number(bounds[0])));
    for (double bound : bounds) {
      labels.add(">=" + CounterPrinter.number(bound));
    }
    return labels;
  }

  public long[] counts() {
    return Stream.of(counts).mapToLong(LongAdder::sum).toArray();
  }
}
