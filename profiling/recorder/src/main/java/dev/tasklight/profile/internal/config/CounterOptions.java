package dev.tasklight.profile.internal.config;

import java.util.List;

/** What {@code counters(...)} asks for. An interval of 0 means only at exit. */
public record CounterOptions(
    List<CounterQuery> queries, long intervalNs, boolean reset, String output, boolean csv) {
  public static final List<String> NAMES =
      List.of("print", "interval", "reset", "output", "format");

  public CounterOptions writingTo(String target) {
    return new CounterOptions(queries, intervalNs, reset, target, csv);
  }

  public static CounterOptions of(List<Item> items) {
    Options options = Options.of("counters", items, NAMES);
    List<CounterQuery> queries =
        options.all("print").stream().map(item -> item.parse(CounterQuery::parse)).toList();
    return new CounterOptions(
        queries.isEmpty() ? List.of(CounterQuery.parse("/*{locality#*/total}/*")) : queries,
        options.intervalNs(),
        options.flag("reset"),
        options.path("output", "stdout"),
        options.isSecond("format", "text", "csv"));
  }
}
