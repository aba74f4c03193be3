package dev.tasklight.trace.internal.format;

import java.nio.ByteBuffer;

/** Where one stream's chunks go. Called by the stream's writer only. */
public interface ChunkSink {
  /** Passes on the current chunk, if any, and gives an empty little-endian one with this room. */
  ByteBuffer next(int leastBytes);

  /** How long the last {@link #next} waited for room. */
  default long waitedNs() {
    return 0;
  }
}
