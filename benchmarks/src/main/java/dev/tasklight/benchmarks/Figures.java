package dev.tasklight.benchmarks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** The numbers that one run printed as {@code name: value} lines. */
public record Figures(Map<String, Double> byName) {
  private static final Pattern LINE =
      Pattern.compile("(?m)^(\\w+): (-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)$");

  public static Figures parse(String output) {
    Map<String, Double> byName = new LinkedHashMap<>();
    LINE.matcher(output).results().forEach(m -> byName.put(m.group(1), Double.valueOf(m.group(2))));
    return new Figures(byName);
  }

  static Figures mean(List<Figures> runs) {
    Map<String, Double> mean = new LinkedHashMap<>();
    for (Figures run : runs) {
      run.byName.forEach((name, value) -> mean.merge(name, value / runs.size(), Double::sum));
    }
    return new Figures(mean);
  }

  public double get(String name) {
    return Objects.requireNonNull(byName.get(name), () -> name + " is not among " + byName);
  }

  double perTask(String name) {
    return get(name) / get("tasks");
  }

  Figures least(Figures other) {
    Map<String, Double> least = new LinkedHashMap<>(byName);
    other.byName.forEach((name, value) -> least.merge(name, value, Math::min));
    return new Figures(least);
  }

  Figures with(String name, double value) {
    Map<String, Double> more = new LinkedHashMap<>(byName);
    more.put(name, value);
    return new Figures(more);
  }
}
