package dev.tasklight.profile.internal.config;

import java.util.List;

/** What {@code counters(...)} asks for. An interval of 0 means only at exit. */
public record CounterOptions(
    List<String> patterns, long intervalNs, boolean reset, String output, boolean csv) {
  public static final List<String> NAMES =
      List.of("print", "interval", "reset", "output", "format");

  public static CounterOptions of(List<Item> items) {
    Options options = Options.of("counters", items, NAMES);
    List<String> patterns = options.all("print").stream().map(Item::requireValue).toList();
    return new CounterOptions(
        patterns.isEmpty() ? List.of("/*{locality#*/total}/*") : patterns,
        options.intervalNs(),
        options.flag("reset"),
        options.path("output", "stdout"),
        options.isSecond("format", "text", "csv"));
  }
}
