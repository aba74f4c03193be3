package dev.tasklight.trace;

/**
 * What a stream of events belongs to. Most streams are threads, but a trace also has streams for
 * work that no thread does.
 *
 * <pre>{@code
 * long workers = trace.threads().stream().filter(t -> t.role() == ThreadRole.WORKER).count();
 * }</pre>
 */
public enum ThreadRole {
  /** A thread of the runtime that runs tasks. */
  WORKER,
  /** The thread that moves messages while the others are busy or asleep. */
  PROGRESS,
  /** One of the program's own threads, such as its main thread. */
  USER,
  /** Work that is not on a thread. Its spans are regions. */
  LANE,
  /** Events of the whole rank: pauses, garbage collections and counter samples. */
  SYSTEM
}
