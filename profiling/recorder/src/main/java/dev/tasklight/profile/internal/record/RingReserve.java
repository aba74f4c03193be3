package dev.tasklight.profile.internal.record;

import dev.tasklight.trace.internal.format.ChunkSink;
import org.jspecify.annotations.Nullable;

/**
 * The last part of one thread's ring. A thread whose ring is full waits for the disk, and must not
 * hold a lock meanwhile that the rank's messages need. So it takes such a lock only while the
 * reserve is untouched, which leaves room for the events that it records under the lock.
 *
 * <p>Only a single poll that records more than the reserve, or a program's thread that has no ring,
 * can still wait under a lock.
 */
public final class RingReserve {
  /** Null for a thread that records nothing. */
  private final @Nullable ChunkSink sink;

  RingReserve(@Nullable ChunkSink sink) {
    this.sink = sink;
  }

  public boolean isInUse() {
    return sink != null && sink.isNearlyFull();
  }

  /** Waits until the reserve is free again. The trace counts this as a wait for a full ring. */
  public void await() {
    if (sink != null && sink.isNearlyFull()) {
      sink.awaitRoom();
    }
  }
}
