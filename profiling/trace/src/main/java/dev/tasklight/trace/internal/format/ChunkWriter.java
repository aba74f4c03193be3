package dev.tasklight.trace.internal.format;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** Appends one thread's records to chunks, and publishes each as soon as it is whole. */
abstract class ChunkWriter {
  private static final ByteBuffer NO_CHUNK = ByteBuffer.allocateDirect(0);

  /** Room for a tag, a time, a number or a last word that is only partly used, and a ring wait. */
  private static final int SLACK = 48;

  private final ChunkSink sink;
  private final int stream;
  private ByteBuffer chunk = NO_CHUNK;
  private int position;
  private int limit = -1;
  private long events;
  private long sequence;
  private long lastNs;
  private int flagsOfEachChunk;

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
      openNextChunk(timeNs, fields.size());
    }
    publish(putFields(putHead(tag, timeNs), fields));
  }

  /** Commits a record that has no fields. */
  final void commit(int tag, long timeNs) {
    if (position > limit) {
      openNextChunk(timeNs, 0);
    }
    publish(putHead(tag, timeNs));
  }

  /** Commits a record whose one field is a number that is not negative. */
  final void commit(int tag, long timeNs, long field) {
    if (position > limit) {
      openNextChunk(timeNs, 0);
    }
    publish(putVarint(putHead(tag, timeNs), field));
  }

  final void flagLandmark() {
    chunk.putInt(Chunks.FLAGS, Chunks.HAS_LANDMARKS | flagsOfEachChunk);
  }

  /** Sets these flags in every chunk that is opened from now on, before its first record. */
  final void flagEachChunk(int flags) {
    flagsOfEachChunk = flags;
  }

  /** Writes the tag and the time. Each put method returns the position after what it wrote. */
  private int putHead(int tag, long timeNs) {
    long delta = timeNs - lastNs;
    if (delta >>> 14 != 0) {
      return putUnusualHead(tag, Math.max(0, delta));
    }
    lastNs = timeNs;
    // No branch, since a delta is as likely to take one byte as two.
    int more = (int) (127 - delta) >>> 31;
    chunk.putInt(position, tag | ((int) delta & 0x7F) << 8 | more << 15 | (int) delta >> 7 << 16);
    return position + 2 + more;
  }

  private int putUnusualHead(int tag, long delta) {
    lastNs += delta;
    chunk.put(position, (byte) tag);
    return putVarint(position + 1, delta);
  }

  private int putVarint(int start, long value) {
    int at = start;
    long rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      chunk.put(at++, (byte) (rest | 0x80));
    }
    chunk.put(at, (byte) rest);
    return at + 1;
  }

  private int putFields(int at, FieldWriter fields) {
    int size = fields.size();
    chunk.putLong(at, fields.wordAt(0)); // Most records fit one word, and so skip the loop.
    for (int i = Long.BYTES; i < size; i += Long.BYTES) {
      chunk.putLong(at + i, fields.wordAt(i));
    }
    return at + size;
  }

  private void publish(int end) {
    ByteBuffer out = chunk;
    position = end;
    out.putLong(Chunks.LAST_NS, lastNs);
    // The length goes last, so that a reader, or whoever finds the ring after a kill, sees only
    // whole records.
    VarHandle.releaseFence();
    out.putLong(Chunks.STATE, ++events << 32 | end);
  }

  private void openNextChunk(long timeNs, int fieldBytes) {
    lastNs = Math.max(lastNs, timeNs);
    FieldWriter spans = openSpans(lastNs);
    chunk = sink.next(Chunks.HEADER_BYTES + spans.size() + fieldBytes + SLACK);
    chunk.putLong(Chunks.SEQUENCE, sequence++).putLong(Chunks.FIRST_NS, lastNs);
    chunk.putLong(Chunks.BASE_ORDINAL, baseOrdinal());
    chunk.putInt(Chunks.STREAM, stream).putInt(Chunks.FLAGS, flagsOfEachChunk);
    position = putFields(Chunks.HEADER_BYTES, spans);
    limit = chunk.capacity() - SLACK;
    events = 0;
    if (sink.waitedNs() > 0) {
      commit(Tags.RING_WAIT, lastNs, sink.waitedNs());
    }
  }
}
