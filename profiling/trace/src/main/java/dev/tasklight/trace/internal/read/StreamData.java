package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.ThreadRole;
import java.util.TreeMap;

/** The chunks of one stream, and what its rank said about it. Times are on the rank's clock. */
public final class StreamData {
  final int stream;
  public final TreeMap<Long, ChunkRef> chunks = new TreeMap<>();
  ThreadRole role = ThreadRole.USER;
  String name;
  long startNs = Long.MAX_VALUE;
  long endNs = Long.MAX_VALUE;

  /** How many chunks it wrote in all, or 0 if it never said. */
  long chunksWritten;

  StreamData(int stream) {
    this.stream = stream;
    this.name = "stream " + stream;
  }

  /** A chunk may be found twice, say in a ring and in a file. The later copy is the longer. */
  void add(ChunkRef chunk) {
    chunks.merge(chunk.sequence, chunk, (one, other) -> other.size > one.size ? other : one);
    startNs = Math.min(startNs, chunk.firstNs);
  }

  long lastEventNs() {
    return chunks.isEmpty() ? Long.MIN_VALUE : chunks.lastEntry().getValue().lastNs;
  }

  /** How many chunks are missing. A gap in the rank explains those before or after the rest. */
  long missingChunks(boolean rankHasGap) {
    if (chunks.isEmpty()) {
      return rankHasGap ? 0 : chunksWritten;
    }
    long end = chunks.lastKey() + 1;
    return (rankHasGap ? end - chunks.firstKey() : Math.max(end, chunksWritten)) - chunks.size();
  }
}
