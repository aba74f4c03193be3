package dev.tasklight.profile.internal.record;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A user's counter as the whole process knows it. Each rank has its own total. */
public record CounterName(int index, String name, String unit) {
  private static final Map<String, CounterName> ALL = new LinkedHashMap<>();

  public static synchronized CounterName of(String name, String unit) {
    if (name.isEmpty()) {
      throw new IllegalArgumentException("a counter needs a name");
    }
    int index = ALL.size();
    CounterName counter = ALL.computeIfAbsent(name, unused -> new CounterName(index, name, unit));
    if (!counter.unit().equals(unit)) {
      throw new IllegalArgumentException(
          "counter '" + name + "' counts in '" + counter.unit() + "', not in '" + unit + "'");
    }
    return counter;
  }

  public static synchronized List<CounterName> all() {
    return List.copyOf(ALL.values());
  }
}
