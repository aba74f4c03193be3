package dev.tasklight.trace.internal.format;

import java.nio.ByteBuffer;

/** Where one stream's chunks go. Called by the stream's writer only. */
public interface ChunkSink {
  /** Passes on the current chunk, if there is one, and gives an empty little-endian one. */
  ByteBuffer next();

  /**
   * As {@link #next()}, for a sink whose chunks may be smaller than {@link Chunks#MIN_BYTES}, and
   * which must therefore know how much room the next record needs.
   */
  default ByteBuffer next(int leastBytes) {
    return next();
  }

  /** How long the last {@link #next} waited for room. */
  default long waitedNs() {
    return 0;
  }
}
