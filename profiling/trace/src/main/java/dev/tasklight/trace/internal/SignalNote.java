package dev.tasklight.trace.internal;

import dev.tasklight.trace.Note;
import dev.tasklight.trace.NoteKind;

/** How a rank says that a signal is ending it. Saved traces hold these words, so they stay. */
public final class SignalNote {
  public static final NoteKind KIND = NoteKind.WARNING;
  private static final String START = "the process got ";

  private SignalNote() {}

  /** The text for a signal with a name such as SIGTERM. */
  public static String text(String signal) {
    return START + signal;
  }

  public static boolean matches(Note note) {
    return note.kind() == KIND && note.text().startsWith(text("SIG"));
  }
}
