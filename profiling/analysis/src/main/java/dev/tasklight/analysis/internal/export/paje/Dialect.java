package dev.tasklight.analysis.internal.export.paje;

import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.internal.support.UserText;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/** The forms of Paje that we write, since what StarPU writes is not quite what StarVZ reads. */
enum Dialect {
  /** What StarPU writes. */
  STARPU,
  /** The same without extra fields. */
  PLAIN,
  /** What StarVZ 0.8 reads. */
  STARVZ;

  /** A worker's state between tasks. */
  static final String IDLE = "Idle";

  private static final int LONGEST_TEXT = 250;

  /** StarVZ copies a line, which may hold a name and a key, into a buffer of 500 bytes. */
  private static final int MOST_STARVZ_BYTES = 120;

  /** StarVZ takes these for states of the runtime, and R takes the last for a missing value. */
  private static final Set<String> RESERVED_BY_STARVZ =
      Set.of(
          "Building task",
          "Callback",
          "Deinitializing",
          "Executing",
          "FetchingInput",
          "HandleRequests",
          "Initializing",
          "Overhead",
          "Progressing",
          "PushingOutput",
          "Scheduling",
          "Sleeping",
          "Submiting task",
          "Submitting task",
          "Waiting all tasks",
          "execute_on_all_wrapper",
          "NA");

  /**
   * Makes users' text safe. Paje has no escapes and no empty string, StarVZ splits lines at every
   * comma, and a backslash joins two lines of its {@code tasks.rec}. So such characters are
   * replaced by their full-width forms.
   */
  String text(String text) {
    String safe = Wording.shortened(UserText.printable(text), LONGEST_TEXT).replace('"', '＂');
    if (this == STARVZ) {
      String whole = safe.replace(',', '，').replace('\\', '＼');
      safe = whole;
      for (int length = MOST_STARVZ_BYTES;
          safe.getBytes(StandardCharsets.UTF_8).length > MOST_STARVZ_BYTES;
          length--) {
        safe = Wording.shortened(whole, length);
      }
    }
    return safe.isEmpty() ? "-" : safe;
  }

  String quoted(String text) {
    return '"' + text(text) + '"';
  }

  /** A template's name, changed if the reader would not take it for a task's. */
  String taskName(String template) {
    boolean reserved =
        template.equals(IDLE) || (this == STARVZ && RESERVED_BY_STARVZ.contains(template));
    return reserved ? template + " (task)" : template;
  }
}
