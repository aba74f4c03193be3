package dev.tasklight.internal.task;

import dev.tasklight.comm.internal.failure.Throwables;
import org.jspecify.annotations.Nullable;

/** A mistake of the program's, already put into words that name the task and the rank. */
final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  private Fault(String message, @Nullable Throwable cause) {
    super(message, cause, false, false);
  }

  /** For example, "cell Ij[i=1, j=2] on rank 0 got a second value for 'north'". */
  static Fault of(Instance task, String predicate) {
    return new Fault(task + " on rank " + task.node.graph.rank + " " + predicate, null);
  }

  static Fault outOfRange(String callback, Instance task, long rank) {
    LiveGraph graph = task.node.graph;
    return new Fault(
        ("the " + callback + " of " + task + ", called on rank " + graph.rank + ", gave " + rank)
            + (", but the job has only ranks 0 to " + (graph.ranks - 1)),
        null);
  }

  /** For example, "the keymap of cell Ij[i=1, j=2] failed on rank 0: ...". */
  static Fault inCallback(String callback, Instance task, Throwable cause) {
    return new Fault(
        "the "
            + callback
            + " of "
            + task
            + " failed on rank "
            + task.node.graph.rank
            + ": "
            + Throwables.describe(cause),
        cause);
  }
}
