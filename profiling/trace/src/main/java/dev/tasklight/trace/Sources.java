package dev.tasklight.trace;

import dev.tasklight.trace.internal.format.SourceBits;

/**
 * Takes apart a source: a {@code long} that names where an input came from, within one rank.
 * Sources are the edges of the executed graph. A task lists one for each input, and each equals the
 * {@code id} of an earlier event on that rank, or stands for a message or a reduction.
 *
 * <p>A message is named by its sender and its sequence number. Everything else is named by the
 * {@link TracedThread#stream} that made it and an ordinal, which counts from 0 for each stream and
 * kind, and advances even while nothing is recorded.
 *
 * <pre>{@code
 * long source = task.source(0);
 * if (Sources.kind(source) == Sources.Kind.MESSAGE) {
 *   System.out.println("its first input came from rank " + Sources.origin(source));
 * }
 * }</pre>
 */
public final class Sources {
  public static final long NONE = 0;

  /**
   * What a source refers to. Events come in time order, so a map from rank and source to the events
   * seen so far resolves each one.
   */
  public enum Kind {
    NONE,
    /** The {@code id} of a task. */
    TASK,
    /**
     * The message from the rank {@link Sources#origin} with the sequence {@link Sources#ordinal}.
     * Follow its send's {@code cause} on that rank, which for a relayed broadcast is another
     * message.
     */
    MESSAGE,
    /** The {@code id} of a seed, which depends on nothing. */
    SEED,
    /** The {@code id} of a flush. Follow its {@code task}. */
    FLUSH,
    /** The {@code id} of a pull, which is no dependency. */
    PULL,
    /** The {@code id} of a gate's release, which is no dependency. */
    RELEASE,
    /** Stands for the {@code contribution} events that name it. Follow the source of each. */
    REDUCTION
  }

  private static final Kind[] KINDS = Kind.values();

  private Sources() {}

  public static Kind kind(long source) {
    return KINDS[SourceBits.kind(source)];
  }

  /** False if a pause or a filter left the event out, so that its absence is no loss. */
  public static boolean isRecorded(long source) {
    return SourceBits.isRecorded(source);
  }

  /** The stream that made it or, for a message, the rank that sent it. */
  public static int origin(long source) {
    return SourceBits.origin(source);
  }

  /** The ordinal or, for a message, the sequence number. */
  public static long ordinal(long source) {
    return SourceBits.ordinal(source);
  }
}
