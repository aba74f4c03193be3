package dev.tasklight.profile.internal.services.counters;

import dev.tasklight.profile.CounterValue;
import dev.tasklight.profile.CounterValue.Kind;
import dev.tasklight.profile.Counters;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * One counter on its own rank. A reset keeps the totals just read as a baseline to subtract, so no
 * increment is lost.
 */
public final class CounterSource {
  private final Kind kind;
  private final String unit;
  private final Counters.Labels labeller;
  private final Supplier<double[]> totals;
  private final Map<CounterReader, Map<String, Double>> baselines =
      new EnumMap<>(CounterReader.class);
  private List<String> labels;

  private CounterSource(
      Kind kind, String unit, Counters.Labels labeller, Supplier<double[]> totals) {
    this.kind = kind;
    this.unit = unit;
    this.labeller = labeller;
    this.totals = totals;
    labels = rebuildLabels(false);
  }

  /** The name, and the label in brackets if there is one. */
  static String labelledName(CounterValue value) {
    return value.label().isEmpty() ? value.name() : value.name() + "[" + value.label() + "]";
  }

  public static CounterSource of(Kind kind, String unit, DoubleSupplier total) {
    return new CounterSource(
        kind, unit, reset -> List.of(""), () -> new double[] {total.getAsDouble()});
  }

  public static CounterSource average(String unit, Supplier<double[]> sumAndCount) {
    return new CounterSource(Kind.AVERAGE, unit, reset -> List.of("sum", "count"), sumAndCount);
  }

  public static CounterSource labelled(Kind kind, Counters.Labels labels, Supplier<long[]> counts) {
    return new CounterSource(
        kind, "", labels, () -> LongStream.of(counts.get()).asDoubleStream().toArray());
  }

  synchronized List<CounterValue> read(String name, CounterReader reader, boolean reset) {
    double[] now = totals.get();
    Map<String, Double> baseline = baselines.computeIfAbsent(reader, unused -> new HashMap<>());
    List<CounterValue> values = new ArrayList<>();
    for (int i = 0; i < Math.min(now.length, labels.size()); i++) {
      double since = now[i] - baseline.getOrDefault(labels.get(i), 0.0);
      values.add(new CounterValue(name, labels.get(i), kind, unit, since));
      if (reset && kind != Kind.RAW) {
        baseline.put(labels.get(i), now[i]);
      }
    }
    if (kind == Kind.AVERAGE) {
      double count = values.get(1).value();
      return List.of(
          new CounterValue(name, "", kind, unit, count == 0 ? 0 : values.get(0).value() / count));
    }
    return values;
  }

  synchronized void reinit(CounterReader reader, boolean reset) {
    labels = rebuildLabels(reset);
    baselines.values().forEach(baseline -> baseline.keySet().retainAll(Set.copyOf(labels)));
    if (reset) {
      // An array's owner may have zeroed its counts just now, so every reader needs a new baseline.
      for (CounterReader each :
          kind == Kind.ARRAY ? List.of(CounterReader.values()) : List.of(reader)) {
        read("", each, true);
      }
    }
  }

  private List<String> rebuildLabels(boolean reset) {
    List<String> rebuilt = List.copyOf(labeller.rebuild(reset));
    if (Set.copyOf(rebuilt).size() < rebuilt.size()) {
      throw new IllegalArgumentException("the labels of an array counter must differ: " + rebuilt);
    }
    return rebuilt;
  }
}
