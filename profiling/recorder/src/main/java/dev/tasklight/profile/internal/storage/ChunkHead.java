package dev.tasklight.profile.internal.storage;

import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Chunks;
import java.nio.ByteBuffer;

/**
 * What the size limit needs to know of a chunk. {@code cost} is what it adds to the merged file.
 */
record ChunkHead(long firstNs, long lastNs, int events, long cost) {
  static ChunkHead of(byte[] block, int size) {
    ByteBuffer bytes = Blocks.wrap(block);
    return new ChunkHead(
        bytes.getLong(Blocks.HEADER_BYTES + Chunks.FIRST_NS),
        bytes.getLong(Blocks.HEADER_BYTES + Chunks.LAST_NS),
        bytes.getInt(Blocks.HEADER_BYTES + Chunks.EVENTS),
        size + Blocks.HEAD_BYTES + 1);
  }
}
