package dev.tasklight.benchmarks;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** Efficiency against mean task time, from the largest tasks to the smallest. */
record Curve(List<Sample> samples) {
  record Sample(double micros, double efficiency) {}

  static Curve of(List<Integer> iterations, ToDoubleFunction<Integer> nsPerTask) {
    ToDoubleFunction<Integer> rate = iter -> iter / nsPerTask.applyAsDouble(iter);
    double peak = iterations.stream().mapToDouble(rate).max().orElseThrow();
    return new Curve(
        iterations.stream()
            .map(
                iter ->
                    new Sample(
                        nsPerTask.applyAsDouble(iter) / 1e3, rate.applyAsDouble(iter) / peak))
            .toList());
  }

  /** Where the curve last falls through one half, interpolated on the logarithm of the time. */
  double metgMicros() {
    int last = samples.size() - 1;
    while (samples.get(last).efficiency() < 0.5) {
      last--;
    }
    Sample above = samples.get(last);
    if (last == samples.size() - 1) {
      return above.micros();
    }
    Sample below = samples.get(last + 1);
    double share = (above.efficiency() - 0.5) / (above.efficiency() - below.efficiency());
    return above.micros() * Math.pow(below.micros() / above.micros(), share);
  }
}
