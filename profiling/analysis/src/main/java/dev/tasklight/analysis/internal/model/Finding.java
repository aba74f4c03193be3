package dev.tasklight.analysis.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * A reason why the run was slow.
 *
 * @param share the fraction of the run that it cost; for a backlog, the fraction of the heap
 * @param text what was observed
 * @param advice what to try
 * @param evidence what in the trace shows the cause, or what the trace cannot tell
 * @param template with {@code input} and {@code rank}, what the finding is about, where it has one
 */
public record Finding(
    Kind kind,
    double share,
    String text,
    String advice,
    String evidence,
    @Nullable String template,
    @Nullable String input,
    @Nullable Integer rank) {
  /** The faults that the report can tell. */
  public enum Kind {
    SMALL_TASKS,
    RUNTIME,
    IMBALANCE,
    SERIAL,
    SEEDING,
    GATE,
    WAKE_UP,
    COMMUNICATION,
    GC,
    WARM_UP,
    LOCK,
    BLOCKED,
    STARVED,
    CALLBACK,
    COPY,
    STRAGGLER,
    ORDER,
    COLLECTIVE,
    BACKLOG,
    HOT_METHOD;

    /**
     * Whether the fix can save much more than the share. Later tasks may still be cold, and the
     * runtime's time leaves out the tracer's, and the part of each send that is inside a body.
     */
    public boolean costsAtLeastItsShare() {
      return this == WARM_UP || this == SMALL_TASKS || this == RUNTIME;
    }
  }
}
