package dev.tasklight.analysis.internal.model;

/** What a chain of dependencies, such as the critical path, was doing during a stretch of time. */
public enum Wait {
  /** A task ran. */
  COMPUTE,
  /** A task had its inputs, but no worker yet. */
  QUEUE,
  /** A value was encoded, sent or received. */
  TRANSFER,
  /** The user's thread had not yet made a seed. */
  SEEDING,
  /** An epoch's tasks had ended, but its fence had not returned. */
  FENCE,
  /** A gate or a limit held a task back. */
  GATE,
  /** An asynchronous task waited for its stage, on no worker. */
  AWAIT,
  /** What it waited for is not in the graph. */
  UNKNOWN
}
