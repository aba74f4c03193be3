package dev.tasklight.profile.internal.config;

import dev.tasklight.profile.internal.counters.Query;
import java.util.List;

/** What {@code counters(...)} asks for. An interval of 0 means only at exit. */
public record CounterOptions(
    List<Query> queries, long intervalNs, boolean reset, String output, boolean csv) {
  public static final List<String> NAMES =
      List.of("print", "interval", "reset", "output", "format");

  public CounterOptions writingTo(String target) {
    return new CounterOptions(queries, intervalNs, reset, target, csv);
  }

  public static CounterOptions of(List<Item> items) {
    Options options = Options.of("counters", items, NAMES);
    List<Query> queries =
        options.all("print").stream().map(item -> item.parse(Query::parse)).toList();
    return new CounterOptions(
        queries.isEmpty() ? List.of(Query.parse("/*{locality#*/total}/*")) : queries,
        options.intervalNs(),
        options.flag("reset"),
        options.path("output", "stdout"),
        options.isSecond("format", "text", "csv"));
  }
}
