package dev.tasklight.profile.internal.config;

import java.util.List;

/** What {@code counters(...)} asks for. An interval of 0 means only at exit. */
public record CounterOptions(
    List<CounterQuery> queries, long intervalNs, boolean reset, String output, boolean csv) {
  private static final Option<CounterQuery> PRINT =
      new Option<>(
          "print",
          "PATTERN",
          item -> item.parse(CounterQuery::parse),
          CounterQuery.parse("/*{locality#*/total}/*"),
          "every total of every rank",
          "which counters to print; may be repeated");
  private static final Option<Long> INTERVAL =
      Option.interval("also print them this often, which never delays the exit");
  private static final Option<Boolean> RESET =
      Option.flag("reset", "print what was added since the last time");
  private static final Option<String> OUTPUT = Option.output("stdout", "a file, stderr or none");
  private static final Option<String> FORMAT =
      Option.choice(
          "format",
          List.of("text", "csv"),
          "for each value a line, or a row of `time_s,name,value,unit`");

  static final List<Option<?>> ALL = List.of(PRINT, INTERVAL, RESET, OUTPUT, FORMAT);

  /** If {@code process} is not empty, it becomes part of the name of an output file. */
  static CounterOptions of(List<Item> items, String process) {
    List<CounterQuery> queries = PRINT.allIn(items);
    return new CounterOptions(
        queries.isEmpty() ? List.of(PRINT.fallback()) : queries,
        INTERVAL.in(items),
        RESET.in(items),
        Output.tagged(OUTPUT.in(items), process),
        FORMAT.in(items).equals("csv"));
  }
}
