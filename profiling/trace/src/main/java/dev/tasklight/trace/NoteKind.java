package dev.tasklight.trace;

/** What a {@link Note} is about. */
public enum NoteKind {
  FAILURE,
  STUCK,
  WATCHDOG,
  CANCEL,
  /** The profiler was misused, or had to leave something out. */
  WARNING
}
