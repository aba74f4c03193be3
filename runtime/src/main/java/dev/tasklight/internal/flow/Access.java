package dev.tasklight.internal.flow;

import org.jspecify.annotations.Nullable;

/** One task's use of one datum. */
final class Access {
  final DatumHandle<?> datum;
  boolean updates;

  // These are set only on the rank that runs the task.
  @SuppressWarnings("NullAway.Init")
  Version before;

  /** The version that the task makes, if it updates the datum. */
  @Nullable Version after;

  /** What the body has given to {@code set}. */
  @Nullable Object replacement;

  Access(DatumHandle<?> datum) {
    this.datum = datum;
  }
}
