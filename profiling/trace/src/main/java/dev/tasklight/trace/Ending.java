package dev.tasklight.trace;

/** How a span came to its end. */
public enum Ending {
  NORMAL,
  /** The task's body threw. */
  FAILED,
  /** It went on beyond the window that was read, or beyond what the rank recorded. */
  CLIPPED,
  /** Its end was never recorded: the rank died or is still running, or a chunk is lost. */
  CUT_OFF
}
