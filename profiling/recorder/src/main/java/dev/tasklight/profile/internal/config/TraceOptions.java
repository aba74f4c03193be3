package dev.tasklight.profile.internal.config;

import java.nio.file.Path;
import java.util.List;

/** What {@code trace(...)} asks for. An empty path, or a negative number, was not given. */
public record TraceOptions(
    String dir,
    String spool,
    boolean mergeLater,
    boolean detail,
    boolean paused,
    long afterNs,
    long forNs,
    long maxBytes,
    boolean keepLast) {
  public static final List<String> NAMES =
      List.of("dir", "spool", "merge", "detail", "paused", "after", "for", "max-size", "keep");

  public TraceOptions inSubdirectory(String name) {
    return new TraceOptions(
        Path.of(dir, name).toString(),
        spool,
        mergeLater,
        detail,
        paused,
        afterNs,
        forNs,
        maxBytes,
        keepLast);
  }

  public static TraceOptions of(List<Item> items) {
    Options options = Options.of("trace", items, NAMES);
    return new TraceOptions(
        options.path("dir", ""),
        options.path("spool", ""),
        options.isSecond("merge", "exit", "later"),
        options.flag("detail"),
        options.flag("paused"),
        options.durationNs("after", -1),
        options.durationNs("for", -1),
        options.get("max-size", item -> item.parse(Quantities::bytes), -1L),
        options.isSecond("keep", "first", "last"));
  }
}
