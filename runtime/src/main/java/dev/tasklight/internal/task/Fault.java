package dev.tasklight.internal.task;

import dev.tasklight.comm.internal.failure.Throwables;
import org.jspecify.annotations.Nullable;

/** An error in the program, whose message already names the task and the rank. */
public final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  private Fault(String message, @Nullable Throwable cause) {
    super(message, cause, false, false);
  }

  /** For example, "cell Ij[i=1, j=2] on rank 0 got a second value for 'north'". */
  public static Fault of(Activation task, String predicate) {
    return new Fault(task + " on rank " + task.template.rank + " " + predicate, null);
  }

  static Fault outOfRange(String callback, Activation task, long rank) {
    TemplateState template = task.template;
    return new Fault(
        ("the " + callback + " of " + task + ", called on rank " + template.rank + ", gave " + rank)
            + (", but the job has only ranks 0 to " + (template.ranks - 1)),
        null);
  }

  /** For example, "the keymap of cell Ij[i=1, j=2] failed on rank 0: ...". */
  public static Fault inCallback(String callback, Activation task, Throwable cause) {
    String failed = "the " + callback + " of " + task + " failed on rank " + task.template.rank;
    return new Fault(failed + ": " + Throwables.describe(cause), cause);
  }
}
