package dev.tasklight.trace.internal.format;

import java.nio.ByteBuffer;

/** Where one stream's chunks go. Called by the stream's writer only. */
public interface ChunkSink {
  /** Passes on the current chunk, if any, and gives an empty little-endian one with this room. */
  ByteBuffer next(int leastBytes);

  /** Whether so few chunks are free that {@link #next} may soon have to wait. */
  default boolean isNearlyFull() {
    return false;
  }

  /** Waits while it is nearly full. */
  default void awaitRoom() {}

  /** How long the writer waited for room, in the last {@link #next} and since the one before. */
  default long waitedNs() {
    return 0;
  }
}
