package dev.tasklight.trace;

/**
 * How a span came to its end. Every span that begins gets an end, so where the real one is not in
 * view the reader supplies one. The length of such a span is not its real duration.
 *
 * <pre>{@code
 * public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
 *   if (ending == Ending.NORMAL) durationsNs.add(timeNs - task.beginNs());
 * }
 * }</pre>
 */
public enum Ending {
  NORMAL,
  /** The task's body threw. */
  FAILED,
  /** It went on beyond the window that was read, or beyond what the rank recorded. */
  CLIPPED,
  /** Its end was never recorded: the rank died or is still running, or a chunk is lost. */
  CUT_OFF
}
