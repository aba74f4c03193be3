package dev.tasklight.trace;

/**
 * What a {@link Note} is about. The text of a note is for people, so programs should go by its
 * kind.
 *
 * <pre>{@code
 * boolean failed = trace.notes().stream().anyMatch(note -> note.kind() == NoteKind.FAILURE);
 * }</pre>
 */
public enum NoteKind {
  /** A run or the whole job failed. */
  FAILURE,
  /** A graph went quiet while tasks still waited. */
  STUCK,
  /** A task ran for too long, or a rank came too late to a collective call. */
  WATCHDOG,
  /** A cancelled graph dropped its waiting tasks. */
  CANCEL,
  /** The profiler was misused, had to leave something out, or saw a {@link Signal}. */
  WARNING
}
