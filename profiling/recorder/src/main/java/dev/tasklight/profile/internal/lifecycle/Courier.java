package dev.tasklight.profile.internal.lifecycle;

import dev.tasklight.profile.internal.services.peers.Peers;

import dev.tasklight.trace.MessageKind;

/** Carries the profiler's bytes to another rank's {@link Peers#receive}. */
public interface Courier {
  /** For a process that is the whole job. */
  Courier NONE =
      new Courier() {
        @Override
        public void send(int rank, MessageKind kind, byte[] bytes) {
          throw new IllegalStateException("rank " + rank + " cannot be reached yet");
        }

        @Override
        public boolean isBroken() {
          return false;
        }
      };

  void send(int rank, MessageKind kind, byte[] bytes);

  /** Whether a rank has been lost, so that waiting for answers is of no use. */
  boolean isBroken();
}
