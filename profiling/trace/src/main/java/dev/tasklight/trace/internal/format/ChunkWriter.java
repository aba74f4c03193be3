package dev.tasklight.trace.internal.format;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** Appends one thread's records to chunks, and publishes each as soon as it is whole. */
abstract class ChunkWriter {
  private static final ByteBuffer NO_CHUNK = ByteBuffer.allocateDirect(0);

  /** Room for a tag, a time, a last word that is only partly used, and a ring wait. */
  private static final int SLACK = 48;

  private final ChunkSink sink;
  private final int stream;
  private ByteBuffer chunk = NO_CHUNK;
  private int position;
  private int limit = -1;
  private long events;
  private long sequence;
  private long lastNs;

  ChunkWriter(ChunkSink sink, int stream, long startNs) {
    this.sink = sink;
    this.stream = stream;
    this.lastNs = startNs;
  }

  /** The time of the last record. An earlier time is raised to it. */
  public final long lastNs() {
    return lastNs;
  }

  /** What the next chunk needs to be decoded alone. */
  abstract FieldWriter openSpans(long chunkStartNs);

  abstract long baseOrdinal();

  final void commit(int tag, long timeNs, FieldWriter fields) {
    if (position + fields.size() > limit) {
      commitToNextChunk(tag, timeNs, fields);
    } else {
      append(tag, timeNs, fields);
    }
  }

  final void flagLandmark() {
    chunk.putInt(Chunks.FLAGS, Chunks.HAS_LANDMARKS);
  }

  private void append(int tag, long timeNs, FieldWriter fields) {
    ByteBuffer out = chunk;
    long delta = Math.max(0, timeNs - lastNs);
    lastNs += delta;
    int at = position;
    if (delta < 1 << 14) {
      int more = (int) (127 - delta) >>> 31;
      out.putInt(at, tag | ((int) delta & 0x7F) << 8 | more << 15 | (int) delta >> 7 << 16);
      at += 2 + more;
    } else {
      at = putLongHead(at, tag, delta);
    }
    position = putFields(at, fields);
    out.putLong(Chunks.LAST_NS, lastNs);
    // The length goes last, so that a reader, or whoever finds the ring after a kill, sees only
    // whole records.
    VarHandle.releaseFence();
    out.putLong(Chunks.STATE, ++events << 32 | position);
  }

  private int putLongHead(int start, int tag, long delta) {
    int at = start;
    chunk.put(at++, (byte) tag);
    long rest = delta;
    for (; rest >= 0x80; rest >>>= 7) {
      chunk.put(at++, (byte) (rest | 0x80));
    }
    chunk.put(at, (byte) rest);
    return at + 1;
  }

  private int putFields(int at, FieldWriter fields) {
    int size = fields.size();
    for (int i = 0; i < size; i += Long.BYTES) {
      chunk.putLong(at + i, fields.wordAt(i));
    }
    return at + size;
  }

  private void commitToNextChunk(int tag, long timeNs, FieldWriter fields) {
    chunk = sink.next();
    lastNs = Math.max(lastNs, timeNs);
    chunk.putLong(Chunks.SEQUENCE, sequence++).putLong(Chunks.FIRST_NS, lastNs);
    chunk.putLong(Chunks.BASE_ORDINAL, baseOrdinal());
    chunk.putInt(Chunks.STREAM, stream).putInt(Chunks.FLAGS, 0);
    position = putFields(Chunks.HEADER_BYTES, openSpans(lastNs));
    limit = chunk.capacity() - SLACK;
    events = 0;
    if (sink.waitedNs() > 0) {
      append(Tags.RING_WAIT, lastNs, new FieldWriter().unsigned(sink.waitedNs()));
    }
    append(tag, timeNs, fields);
  }
}
