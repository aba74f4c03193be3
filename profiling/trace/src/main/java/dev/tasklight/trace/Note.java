package dev.tasklight.trace;

/**
 * Something that a rank wrote down about its run, such as why it failed. Notes are kept even while
 * recording is paused, and are at hand without reading any events.
 *
 * <pre>{@code
 * trace.notes().forEach(note -> System.out.println("rank " + note.rank() + ": " + note.text()));
 * }</pre>
 */
public record Note(int rank, long timeNs, NoteKind kind, String text) {}
