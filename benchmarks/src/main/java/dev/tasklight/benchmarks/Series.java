package dev.tasklight.benchmarks;

import java.util.Collections;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/** One figure, round by round. It has no values if its side was skipped. */
record Series(String name, List<Double> values, String whySkipped) {
  boolean isSkipped() {
    return !whySkipped.isEmpty();
  }

  Series named(String newName) {
    return new Series(newName, values, whySkipped);
  }

  /** Combines two series round by round. */
  Series zip(Series other, DoubleBinaryOperator combine) {
    List<Double> combined =
        IntStream.range(0, Math.min(values.size(), other.values.size()))
            .mapToObj(round -> combine.applyAsDouble(values.get(round), other.values.get(round)))
            .toList();
    return new Series(name, combined, isSkipped() ? whySkipped : other.whySkipped);
  }

  Series minus(Series other) {
    return zip(other, (a, b) -> a - b);
  }

  Series best(boolean least) {
    return isSkipped() ? this : new Series(name, List.of(least ? min() : max()), whySkipped);
  }

  double median() {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  double min() {
    return Collections.min(values);
  }

  double max() {
    return Collections.max(values);
  }
}
