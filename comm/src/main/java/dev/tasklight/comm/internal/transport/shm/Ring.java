package dev.tasklight.comm.internal.transport.shm;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A queue of records in shared memory, for one writer and one reader. Each end has its own object.
 *
 * <pre>
 * +------------------+----------------------------+----------------------------+---
 * | bytes read, ever | header | payload | padding | header | payload | padding | 0
 * +------------------+----------------------------+----------------------------+---
 *   two cache lines    whole cache lines
 *
 * header   label:32  length:32     zero where the next record will be
 * </pre>
 *
 * <p>The reader watches the next header, not an index, so a small record crosses between cores in
 * one cache line. A writer that is killed leaves either a whole record or none.
 */
abstract class Ring {
  static final int LINE = 64;

  private static final int RECORDS_OFFSET = 2 * LINE;
  private static final int READ_OFFSET = 0;

  /** A header that sends the reader back to the start, since no record wraps around. */
  private static final long WRAP = -1;

  private static final VarHandle WORD =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  final ByteBuffer memory;
  final int capacity;

  /** The bytes that this end has written or read, ever. */
  long position;

  /** Takes zeroed memory of the {@link #footprint} of a capacity that is a power of two. */
  private Ring(ByteBuffer memory) {
    this.memory = memory;
    capacity = memory.capacity() - RECORDS_OFFSET;
  }

  static int footprint(int capacity) {
    return RECORDS_OFFSET + capacity;
  }

  final int offsetOf(long somePosition) {
    return RECORDS_OFFSET + ((int) somePosition & (capacity - 1));
  }

  final int bytesToEnd() {
    return memory.capacity() - offsetOf(position);
  }

  private static int recordBytes(int length) {
    return (Long.BYTES + length + LINE - 1) & -LINE;
  }

  /** The end that adds records. */
  static final class Writer extends Ring {
    /** Where the ring was full when we last looked at the reader's position. */
    private long limit;

    /** Every cache line from the position up to here starts with a zero. */
    private long cleared = LINE;

    Writer(ByteBuffer memory) {
      super(memory);
    }

    int longestPayload() {
      return capacity / 4;
    }

    boolean hasRoomFor(int length) {
      int bytes = recordBytes(length);
      // The two lines are the next header, and the one that is cleared ahead of time.
      long end = position + (bytes > bytesToEnd() ? bytesToEnd() : 0) + bytes + 2 * LINE;
      if (end > limit) {
        limit = (long) WORD.getAcquire(memory, READ_OFFSET) + capacity;
      }
      return end <= limit;
    }

    /** Adds a record for which there is room. The label must be positive. */
    void write(int label, byte[] payload, int offset, int length) {
      int bytes = recordBytes(length);
      if (bytes > bytesToEnd()) {
        publish(WRAP, bytesToEnd());
      }
      memory.put(offsetOf(position) + Long.BYTES, payload, offset, length);
      publish((long) label << Integer.SIZE | length, bytes);
      // Clearing a line takes it from the reader's cache. Done now, that delays no record.
      clearLineAt(position + LINE);
    }

    private void publish(long header, int bytes) {
      clearLineAt(position + bytes);
      // Pairs with the acquire in Reader.next, which then sees the payload and the zero after it.
      WORD.setRelease(memory, offsetOf(position), header);
      position += bytes;
    }

    private void clearLineAt(long line) {
      if (line >= cleared) {
        WORD.set(memory, offsetOf(line), 0L);
        cleared = line + LINE;
      }
    }
  }

  /** The end that takes records. */
  static final class Reader extends Ring {
    private final ByteBuffer payload;
    private int length;

    Reader(ByteBuffer memory) {
      super(memory);
      payload = memory.duplicate();
    }

    /** Returns the label of the oldest record, or 0 if there is none. */
    int next() {
      long header = (long) WORD.getAcquire(memory, offsetOf(position));
      if (header == WRAP) {
        position += bytesToEnd();
        return next();
      }
      length = (int) header;
      return (int) (header >>> Integer.SIZE);
    }

    /** For any thread. One that is not the reader may look at an old position, and be wrong. */
    boolean mayHaveRecord() {
      return (long) WORD.getOpaque(memory, offsetOf(position)) != 0;
    }

    /** The payload of the record that {@link #next} found, valid until {@link #remove}. */
    ByteBuffer payload() {
      int start = offsetOf(position) + Long.BYTES;
      return payload.order(ByteOrder.BIG_ENDIAN).limit(start + length).position(start);
    }

    void remove() {
      position += recordBytes(length);
      // Pairs with the acquire in Writer.hasRoomFor: we have finished with what it will overwrite.
      WORD.setRelease(memory, READ_OFFSET, position);
    }
  }
}
