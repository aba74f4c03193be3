package dev.tasklight.analysis.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * Idle time that has one cause.
 *
 * @param template what was waited for: the producer, or the template that a message, a seed or a
 *     gate held up
 * @param rank where the producer, the sender or the garbage collection was, or the rank that flow
 *     control waited for
 */
public record IdleCause(Cause cause, @Nullable String template, @Nullable Integer rank, long ns) {
  /** The cause in words. */
  public String describe() {
    return switch (cause) {
      case PRODUCER -> template + " was still running on rank " + rank;
      case PRODUCER_QUEUED -> template + " was waiting for a worker on rank " + rank;
      case AWAIT -> template + " was waiting for its stage on rank " + rank;
      case ROUTING ->
          "the last input of " + template + " was being routed or folded on rank " + rank;
      case MESSAGE -> "a message for " + template + " was on its way from rank " + rank;
      case SEEDING -> "the program had not yet made the seed that " + template + " needed";
      case GATE -> "a gate or a limit held " + template + " back";
      case FLOW_CONTROL -> "flow control held work back until rank " + rank + " caught up";
      case GC -> "rank " + rank + " was collecting garbage";
      case NO_WORK -> "no work was left on the rank";
      case FENCE -> "all tasks had ended, and the fence had not yet returned";
      case WAKE_UP -> "a task was ready, and no worker had taken it yet";
      case UNKNOWN -> "the cause was not recorded";
    };
  }

  /** Why a worker had nothing to do. */
  public enum Cause {
    /** A producer was still running. */
    PRODUCER,
    /** A producer was ready, but the workers of its rank were busy. */
    PRODUCER_QUEUED,
    /** An asynchronous task was waiting for its stage to complete. */
    AWAIT,
    /** The producer had ended, and its value had not yet reached the task. */
    ROUTING,
    MESSAGE,
    SEEDING,
    GATE,
    /** Tasks or seeds were held back, since a rank had not taken up what it was sent before. */
    FLOW_CONTROL,
    GC,
    /** The rank had begun its last task of the epoch. */
    NO_WORK,
    /** All of the epoch's tasks had ended, and the ranks were finding that out. */
    FENCE,
    /** A task was ready on this rank, and no worker had taken it yet. */
    WAKE_UP,
    UNKNOWN
  }
}
