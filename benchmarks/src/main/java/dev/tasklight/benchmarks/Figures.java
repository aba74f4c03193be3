package dev.tasklight.benchmarks;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** The numbers that one run printed as {@code name: value} lines. */
record Figures(Map<String, Double> byName) {
  private static final Pattern LINE =
      Pattern.compile("(?m)^(\\w+): (-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)$");

  static Figures parse(String output) {
    Map<String, Double> byName = new LinkedHashMap<>();
    LINE.matcher(output).results().forEach(m -> byName.put(m.group(1), Double.valueOf(m.group(2))));
    return new Figures(byName);
  }

  double get(String name) {
    return Objects.requireNonNull(byName.get(name), () -> name + " is not among " + byName);
  }

  double perTask(String name) {
    return get(name) / get("tasks");
  }

  Figures with(String name, double value) {
    Map<String, Double> more = new LinkedHashMap<>(byName);
    more.put(name, value);
    return new Figures(more);
  }
}
