package dev.tasklight.trace;

/** What a stream of events belongs to. */
public enum ThreadRole {
  WORKER,
  PROGRESS,
  USER,
  /** Work that is not on a thread. Its spans are regions. */
  LANE,
  /** Events of the whole rank: pauses, garbage collections and counter samples. */
  SYSTEM
}
