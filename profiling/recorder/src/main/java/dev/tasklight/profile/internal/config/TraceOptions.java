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
  private static final Option<String> DIR =
      Option.path("dir", "tasklight-PROGRAM-TIME", "where; %j is the job's id");
  private static final Option<String> SPOOL =
      Option.path("spool", "dir, unless it is on a network", "where the rings live");
  private static final Option<String> MERGE =
      Option.choice("merge", List.of("exit", "later"), "when the ranks' files become one");
  private static final Option<Boolean> DETAIL =
      Option.flag("detail", "add inputs, broadcasts, encoding, decoding and copies");
  private static final Option<Boolean> PAUSED =
      Option.flag("paused", "wait for Profiler.on() or `tasklight ctl DIR on`");
  private static final Option<Long> AFTER = Option.time("after", "start to record after, say, 90s");
  private static final Option<Long> FOR = Option.time("for", "stop after recording this long");
  private static final Option<Long> MAX_SIZE =
      new Option<>(
          "max-size",
          "SIZE",
          Item::bytes,
          -1L,
          "a twentieth of the free space",
          "for the whole job, say 2GB");
  private static final Option<String> KEEP =
      Option.choice("keep", List.of("first", "last"), "which part to keep at that size");

  static final List<Option<?>> ALL =
      List.of(DIR, SPOOL, MERGE, DETAIL, PAUSED, AFTER, FOR, MAX_SIZE, KEEP);

  /** If {@code process} is not empty, a directory that was given gets it as a subdirectory. */
  static TraceOptions of(List<Item> items, String process) {
    String dir = DIR.in(items);
    return new TraceOptions(
        dir.isEmpty() ? dir : Path.of(dir, process).toString(),
        SPOOL.in(items),
        MERGE.in(items).equals("later"),
        DETAIL.in(items),
        PAUSED.in(items),
        AFTER.in(items),
        FOR.in(items),
        MAX_SIZE.in(items),
        KEEP.in(items).equals("last"));
  }
}
