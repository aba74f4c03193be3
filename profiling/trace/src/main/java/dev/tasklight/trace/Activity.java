package dev.tasklight.trace;

/**
 * What a thread of the runtime does when it is not running a task's own code. Activities are spans,
 * so they show where the time between tasks went.
 *
 * <pre>{@code
 * public void activityBegin(TracedThread thread, long timeNs, Activity activity) {
 *   if (activity == Activity.IDLE) idleSinceNs[thread.index()] = timeNs;
 * }
 * }</pre>
 */
public enum Activity {
  /** Waiting for a task. */
  IDLE,
  /** Routing that encodes or copies. */
  ROUTE,
  /** Handing frames to the transport. */
  TRANSMIT,
  /** Unpacking a frame, and handling its messages. */
  RECEIVE,
  /** Waiting to send, because too much is queued for the peer. */
  FLOW_WAIT,
  /** In a call that all ranks make together, such as a barrier. */
  COLLECTIVE
}
