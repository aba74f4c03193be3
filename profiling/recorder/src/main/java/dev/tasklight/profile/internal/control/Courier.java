package dev.tasklight.profile.internal.control;

import dev.tasklight.trace.MessageKind;

/** Carries the profiler's bytes to another rank's session. */
public interface Courier {
  void send(int rank, MessageKind kind, byte[] bytes);

  /** Whether a rank has been lost, so that waiting for answers is of no use. */
  boolean isBroken();
}
