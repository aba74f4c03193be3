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
      Option.path(
          "dir",
          "tasklight-PROGRAM-TIME",
          "where to write; %j is the job's id, or else rank 0's process id");
  private static final Option<String> SPOOL =
      Option.path(
          "spool",
          "dir, or the temporary directory if dir is on a network",
          "where to keep the rings, in a subdirectory that only you can read");
  private static final Option<String> MERGE =
      Option.choice(
          "merge",
          List.of("exit", "later"),
          "when the ranks' files become one; later leaves that to `tasklight merge`");
  private static final Option<Boolean> DETAIL =
      Option.flag(
          "detail", "add inputs, broadcasts, encoding, decoding and copies, with their sizes");
  private static final Option<Boolean> PAUSED =
      Option.flag("paused", "wait for `Profiler.on()` or `tasklight ctl DIR on`");
  private static final Option<Long> AFTER = Option.time("after", "start to record after this long");
  private static final Option<Long> FOR =
      Option.time(
          "for",
          "stop after recording this long; with paused and no after=, count from the first switch-on");
  private static final Option<Long> MAX_SIZE =
      new Option<>(
          "max-size",
          "SIZE",
          Item::bytes,
          -1L,
          "a twentieth of the free space",
          "the limit for the whole job, at least 100kB a rank");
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
