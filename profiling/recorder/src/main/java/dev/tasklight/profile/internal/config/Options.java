package dev.tasklight.profile.internal.config;

import java.util.List;
import java.util.function.Function;

/** The options of one item, checked against those that it has. The last of a name wins. */
record Options(List<Item> items) {
  private static final long MIN_INTERVAL_NS = 1_000_000;

  static Options of(String owner, List<Item> items, List<String> known) {
    items.forEach(item -> item.requireNameIn(owner + " option", known));
    return new Options(items);
  }

  List<Item> all(String name) {
    return items.stream().filter(item -> item.name().equals(name)).toList();
  }

  <T> T get(String name, Function<Item, T> reader, T otherwise) {
    T value = otherwise;
    for (Item item : all(name)) {
      value = reader.apply(item);
    }
    return value;
  }

  boolean flag(String name) {
    return get(name, Item::flag, false);
  }

  /** Whether the option has the second of its two values. The first is the default. */
  boolean isSecond(String name, String first, String second) {
    return get(name, item -> item.oneOf(first, second), first).equals(second);
  }

  String path(String name, String otherwise) {
    return get(name, Item::path, otherwise);
  }

  long durationNs(String name, long otherwise) {
    return get(name, item -> item.parse(Quantities::durationNs), otherwise);
  }

  /** Gives 0 if there is none. */
  long intervalNs() {
    long intervalNs = durationNs("interval", 0);
    if (intervalNs < MIN_INTERVAL_NS && !all("interval").isEmpty()) {
      throw all("interval").get(0).mistake("an interval is at least 1ms");
    }
    return intervalNs;
  }
}
