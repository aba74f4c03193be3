package dev.tasklight.trace;

/** What a thread of the runtime does besides tasks. */
public enum Activity {
  IDLE,
  /** Routing that encodes or copies. */
  ROUTE,
  /** Handing frames to the transport. */
  TRANSMIT,
  RECEIVE,
  FLOW_WAIT,
  COLLECTIVE
}
