package dev.tasklight.comm.internal.message;

/**
 * What {@link FlowControl} needs to know about the work that has reached this rank on one channel,
 * and has not yet run. Any thread may ask, and the answers may be a moment old.
 */
public interface Backlog {
  /** Whether the backlog will shrink with no help from another rank. */
  enum State {
    /** It will. */
    DRAINING,
    /** All that is left of it waits for credit on this channel. */
    HELD,
    /** Every worker of this rank waits for credit, on one channel or another. */
    BLOCKED
  }

  /** The backlog of a channel whose handler does all the work at once. */
  Backlog NONE =
      new Backlog() {
        @Override
        public long bytes() {
          return 0;
        }

        @Override
        public boolean isShort() {
          return true;
        }

        @Override
        public State state() {
          return State.DRAINING;
        }

        @Override
        public void noteWaiting(Caller sender, boolean waiting) {}
      };

  long bytes();

  /** Whether it has too few jobs to keep the workers busy, and so may grow whatever its bytes. */
  boolean isShort();

  State state();

  /** Called when a thread begins to wait in a send on this channel, and again when it goes on. */
  void noteWaiting(Caller sender, boolean waiting);
}
