package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Damage;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.MalformedException;
import dev.tasklight.trace.internal.format.SourceBits;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a chunk is, and what its header says. Times are on its rank's own clock. */
public final class ChunkRef {
  final Path file;
  final long offset;

  /** The size of its whole block. */
  public final int size;

  public final int rank;
  final int stream;
  final long sequence;
  public final long firstNs;
  final long lastNs;
  final int events;
  final boolean hasLandmarks;
  final boolean hasLateSpans;

  /** The block itself, if it came from a file that may since have changed. */
  byte @Nullable [] copy;

  /** Reads the head of a block at {@code at}. */
  ChunkRef(Path file, long offset, ByteBuffer head, int at) {
    this.file = file;
    this.offset = offset;
    size = Blocks.HEADER_BYTES + head.getInt(at + Blocks.LENGTH);
    if (size < Blocks.HEAD_BYTES) {
      throw new MalformedException("a chunk has no header");
    }
    int chunk = at + Blocks.HEADER_BYTES;
    rank = head.getInt(at + Blocks.RANK);
    stream = head.getInt(chunk + Chunks.STREAM) & SourceBits.MAX_ORIGIN;
    sequence = head.getLong(chunk + Chunks.SEQUENCE);
    firstNs = Blocks.checkTime(head.getLong(chunk + Chunks.FIRST_NS));
    lastNs = Blocks.checkTime(head.getLong(chunk + Chunks.LAST_NS));
    events = head.getInt(chunk + Chunks.EVENTS);
    hasLandmarks = (head.getInt(chunk + Chunks.FLAGS) & Chunks.HAS_LANDMARKS) != 0;
    hasLateSpans = (head.getInt(chunk + Chunks.FLAGS) & Chunks.HAS_LATE_SPANS) != 0;
    if (sequence < 0 || events < 0 || lastNs < firstNs) {
      throw new MalformedException("a chunk's header is impossible");
    }
  }

  static ChunkRef inMemory(Path file, byte[] block) {
    ChunkRef chunk = new ChunkRef(file, 0, Blocks.wrap(block), 0);
    chunk.copy = block;
    return chunk;
  }

  /** Whether a block is this chunk, which an index or an earlier look at the file said it is. */
  boolean describes(byte[] block) {
    ByteBuffer head = Blocks.wrap(block);
    int chunk = Blocks.HEADER_BYTES;
    return head.getInt(Blocks.TYPE) == BlockType.CHUNK.code()
        && head.getInt(Blocks.RANK) == rank
        && (head.getInt(chunk + Chunks.STREAM) & SourceBits.MAX_ORIGIN) == stream
        && head.getLong(chunk + Chunks.SEQUENCE) == sequence
        && head.getLong(chunk + Chunks.FIRST_NS) == firstNs
        && head.getLong(chunk + Chunks.LAST_NS) == lastNs;
  }

  Damage damage(String cause) {
    String what = "chunk " + sequence + " of stream " + stream + " (" + events + " events): ";
    return new Damage(file.toString(), rank, what + cause);
  }
}
