package dev.tasklight.profile.internal.config;

import java.util.List;

/** What {@code report(...)} asks for. An interval of 0 means only at exit. */
public record ReportOptions(String output, boolean json, long intervalNs) {
  public static final List<String> NAMES = List.of("output", "format", "interval");

  public ReportOptions writingTo(String target) {
    return new ReportOptions(target, json, intervalNs);
  }

  public static ReportOptions of(List<Item> items) {
    Options options = Options.of("report", items, NAMES);
    return new ReportOptions(
        options.path("output", "stderr"),
        options.isSecond("format", "text", "json"),
        options.intervalNs());
  }
}
