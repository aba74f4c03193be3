package dev.tasklight.profile.internal.config;

import java.util.List;

/** What {@code report(...)} asks for. An interval of 0 means only at exit. */
public record ReportOptions(String output, boolean json, long intervalNs) {
  private static final Option<String> OUTPUT = Option.output("stderr", "a file, or stdout");
  private static final Option<String> FORMAT =
      Option.choice("format", List.of("text", "json"), "a table, or JSON");
  private static final Option<Long> INTERVAL = Option.interval("also write it this often");

  static final List<Option<?>> ALL = List.of(OUTPUT, FORMAT, INTERVAL);

  /** If {@code process} is not empty, it becomes part of the name of an output file. */
  static ReportOptions of(List<Item> items, String process) {
    return new ReportOptions(
        Output.tagged(OUTPUT.in(items), process),
        FORMAT.in(items).equals("json"),
        INTERVAL.in(items));
  }
}
