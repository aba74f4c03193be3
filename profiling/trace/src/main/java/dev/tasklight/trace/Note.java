package dev.tasklight.trace;

/** Something that a rank wrote down, whether or not it was recording. */
public record Note(int rank, long timeNs, NoteKind kind, String text) {}
