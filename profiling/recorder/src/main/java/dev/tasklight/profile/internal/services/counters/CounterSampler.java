package dev.tasklight.profile.internal.services.counters;

import dev.tasklight.profile.CounterValue;
import dev.tasklight.profile.internal.config.CounterQuery;
import dev.tasklight.profile.internal.record.BackgroundTimer;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Samples the counters under a {@code /statistics} name, for as long as its set is in use. */
final class CounterSampler {
  private static final class Series {
    final DoubleSummaryStatistics summary = new DoubleSummaryStatistics();
    final ArrayDeque<Double> latest = new ArrayDeque<>();
    String unit = "";

    /** The sum of squared distances from the mean, kept by Welford's method. */
    double squares;
  }

  final DistributedCounterSet base;
  private final CounterQuery.Statistic query;
  private final Map<String, Series> series = new LinkedHashMap<>();

  CounterSampler(CounterQuery.Statistic query, DistributedCounterSet base) {
    this.query = query;
    this.base = base;
  }

  void start(BackgroundTimer timer) {
    base.startSampling();
    sampleLater(new WeakReference<>(this), timer, query.intervalMs() * 1_000_000);
  }

  /** The moment of the reading is a sample too, so that there is always one. */
  synchronized List<CounterValue> read(boolean reset) {
    sample();
    List<CounterValue> values = new ArrayList<>();
    String window = query.operation().equals("rolling_average") ? "," + query.window() : "";
    series.forEach(
        (name, samples) -> {
          String full =
              "/statistics{" + name + "}/" + query.operation() + "@" + query.intervalMs() + window;
          values.add(
              new CounterValue(full, "", CounterValue.Kind.RAW, samples.unit, statistic(samples)));
        });
    if (reset) {
      series.clear();
    }
    return values;
  }

  synchronized void reinit(boolean reset) {
    base.reinit(false);
    if (reset) {
      series.clear();
    }
  }

  private static void sampleLater(
      WeakReference<CounterSampler> held, BackgroundTimer timer, long delayNs) {
    timer.after(
        delayNs,
        () -> {
          CounterSampler sampler = held.get();
          if (sampler != null) {
            sampler.sample();
            sampleLater(held, timer, delayNs);
          }
        });
  }

  private synchronized void sample() {
    for (CounterValue value : base.read(false)) {
      Series samples =
          series.computeIfAbsent(CounterSource.labelledName(value), name -> new Series());
      samples.unit = value.unit();
      double fromOldMean = value.value() - samples.summary.getAverage();
      samples.summary.accept(value.value());
      samples.squares += fromOldMean * (value.value() - samples.summary.getAverage());
      samples.latest.addLast(value.value());
      if (samples.latest.size() > query.window()) {
        samples.latest.removeFirst();
      }
    }
  }

  private double statistic(Series samples) {
    return switch (query.operation()) {
      case "average" -> samples.summary.getAverage();
      case "min" -> samples.summary.getMin();
      case "max" -> samples.summary.getMax();
      case "stddev" -> Math.sqrt(Math.max(0, samples.squares) / samples.summary.getCount());
      case "rolling_average" ->
          samples.latest.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
      default -> {
        double[] sorted =
            samples.latest.stream().mapToDouble(Double::doubleValue).sorted().toArray();
        yield (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
      }
    };
  }
}
