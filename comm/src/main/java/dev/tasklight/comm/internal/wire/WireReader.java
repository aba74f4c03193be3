package dev.tasklight.comm.internal.wire;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Reads what a {@link WireWriter} wrote, however the bytes are cut into segments. Single numbers
 * come from an array. Where a segment is the transport's memory, arrays of numbers are read from it
 * in place, and single ones through a short copy.
 */
public class WireReader {
  private static final byte[] NOTHING = {};
  private static final int SHORT_COPY_BYTES = 256;

  private byte[] bytes = NOTHING;
  private int position;
  private int limit;

  /** The segments after the current one; empty while the bytes are borrowed. */
  private List<Segment> segments = List.of();

  private int nextSegment;

  /** How much of the next segment has been read in place, or copied to the array. */
  private int nextOffset;

  private long laterBytes;

  public WireReader() {}

  public WireReader(List<Segment> segments) {
    this.segments = segments;
    for (Segment segment : segments) {
      laterBytes += segment.length();
    }
  }

  /** Reads a message of which pieces may still be on their way; see {@link #waitWith}. */
  public WireReader(Inflow pieces) {
    segments = pieces;
    laterBytes = pieces.length;
  }

  /** Reads on from where the other reader stands, without moving it. */
  public WireReader(WireReader other) {
    bytes = other.bytes;
    position = other.position;
    limit = other.limit;
    segments = other.segments;
    nextSegment = other.nextSegment;
    nextOffset = other.nextOffset;
    laterBytes = other.laterBytes;
  }

  /** Points this reader at part of an array that its owner will reuse. */
  public final void borrow(byte[] array, int offset, int length) {
    if (bytes != array) { // It is mostly the same, and storing it costs a write barrier.
      bytes = array;
    }
    position = offset;
    limit = offset + length;
  }

  /**
   * Returns a reader of the unread bytes that stays valid until its {@link #release}, without which
   * a block of the transport's is never used again.
   */
  public final WireReader keep() {
    WireReader kept = new WireReader(this);
    if (segments instanceof Inflow pieces) {
      pieces.retain();
    } else if (segments.isEmpty()) {
      kept.borrow(Arrays.copyOfRange(bytes, position, limit), 0, limit - position);
    } else {
      segments.forEach(Segment::retain);
    }
    return kept;
  }

  /** Hands back the arrays of a reader that {@link #keep} made. It must not be read afterwards. */
  public final void release() {
    if (segments instanceof Inflow pieces) {
      pieces.release();
    } else if (!segments.isEmpty()) {
      segments.forEach(Segment::release);
    }
  }

  /** Whether all the bytes are here. If not, a handler may read only the first few. */
  public final boolean isWhole() {
    return !(segments instanceof Inflow pieces) || pieces.missingBytes() == 0;
  }

  /** Names how this reader and its copies wait for bytes that have not yet arrived. */
  public final void waitWith(Inflow.Waiter waiter) {
    if (segments instanceof Inflow pieces) {
      pieces.waiter = waiter;
    }
  }

  public final long remaining() {
    return limit - position + laterBytes;
  }

  /** Moves the next bytes to a writer. */
  public final void transfer(long count, WireWriter to) {
    require(count);
    for (long left = count; left > 0; ) {
      int now = (int) Math.min(left, Integer.MAX_VALUE);
      readBulk(0, now, 1, (from, at, n) -> to.writeBytes(from));
      left -= now;
    }
  }

  /** Points another reader at the next bytes of a borrowed array, and passes over them. */
  public final void lend(long count, WireReader to) {
    require(count);
    to.borrow(bytes, position, (int) count);
    position += (int) count;
  }

  public final boolean readBoolean() {
    return readByte() != 0;
  }

  public final byte readByte() {
    if (position == limit) {
      advance();
    }
    return bytes[position++];
  }

  public final int readInt() {
    if (limit - position < Integer.BYTES) {
      return (int) readStraddling(Integer.BYTES);
    }
    int value = (int) ByteViews.INT.get(bytes, position);
    position += Integer.BYTES;
    return value;
  }

  public final long readLong() {
    if (limit - position < Long.BYTES) {
      return readStraddling(Long.BYTES);
    }
    long value = (long) ByteViews.LONG.get(bytes, position);
    position += Long.BYTES;
    return value;
  }

  public final float readFloat() {
    return Float.intBitsToFloat(readInt());
  }

  public final double readDouble() {
    return Double.longBitsToDouble(readLong());
  }

  public final long readVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = readByte();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new IllegalStateException("a varint runs on for more than 64 bits");
  }

  public final long readSignedVarint() {
    long zigzag = readVarint();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  /** Reads a number of elements, and checks that they can follow before anyone allocates them. */
  public final int readCount(int leastBytesEach) {
    long count = readVarint();
    require(count < 0 || count > Integer.MAX_VALUE ? -1 : count * leastBytesEach);
    return (int) count;
  }

  public final String readString() {
    long prefix = readVarint();
    long length = prefix >>> 1;
    boolean wide = (prefix & 1) != 0;
    require(length > Integer.MAX_VALUE ? -1 : wide ? 2 * length : length);
    int count = (int) length;
    if (wide) {
      char[] chars = new char[count];
      readBulk(0, count, Character.BYTES, (from, at, n) -> from.asCharBuffer().get(chars, at, n));
      return new String(chars);
    } else if (count <= limit - position) {
      position += count;
      return new String(bytes, position - count, count, StandardCharsets.ISO_8859_1);
    }
    byte[] latin1 = new byte[count];
    readBytes(latin1, 0, count);
    return new String(latin1, StandardCharsets.ISO_8859_1);
  }

  public final void readBytes(byte[] into, int offset, int count) {
    if (count >= 0 && count <= limit - position) {
      System.arraycopy(bytes, position, into, offset, count);
      position += count;
    } else {
      readBulk(offset, count, 1, (from, at, n) -> from.get(into, at, n));
    }
  }

  public final void readInts(int[] into, int offset, int count) {
    readBulk(offset, count, Integer.BYTES, (from, at, n) -> from.asIntBuffer().get(into, at, n));
  }

  public final void readLongs(long[] into, int offset, int count) {
    readBulk(offset, count, Long.BYTES, (from, at, n) -> from.asLongBuffer().get(into, at, n));
  }

  public final void readFloats(float[] into, int offset, int count) {
    readBulk(offset, count, Float.BYTES, (from, at, n) -> from.asFloatBuffer().get(into, at, n));
  }

  public final void readDoubles(double[] into, int offset, int count) {
    readBulk(offset, count, Double.BYTES, (from, at, n) -> from.asDoubleBuffer().get(into, at, n));
  }

  private void readBulk(int offset, int count, int width, ByteViews.BulkCopy bulk) {
    require((long) count * width);
    for (int done = 0; done < count; ) {
      done += readInPlace(offset + done, count - done, width, bulk);
      if (done == count) {
        return;
      }
      int now = Math.min(count - done, available() / width);
      if (now > 0) {
        bulk.copy(ByteViews.window(bytes, position, now * width), offset + done, now);
        position += now * width;
        done += now;
      } else {
        byte[] straddling = new byte[width];
        readBytes(straddling, 0, width);
        bulk.copy(ByteViews.window(straddling, 0, width), offset + done++, 1);
      }
    }
  }

  /** Reads as many of the elements as come next in the transport's memory, and returns how many. */
  private int readInPlace(int offset, int count, int width, ByteViews.BulkCopy bulk) {
    int done = 0;
    while (position == limit && done < count) {
      Segment next = segments.get(nextSegment);
      int now = Math.min(count - done, (next.length() - nextOffset) / width);
      if (next.isOnHeap() || now == 0) {
        break;
      }
      bulk.copy(ByteViews.window(next.block(), nextOffset, now * width), offset + done, now);
      pass(next, now * width);
      done += now;
    }
    return done;
  }

  private long readStraddling(int width) {
    long value = 0;
    for (int i = 0; i < width; i++) {
      value |= (readByte() & 0xFFL) << (Byte.SIZE * i);
    }
    return value;
  }

  /** The bytes that follow in one array, at least one. */
  private int available() {
    if (position == limit) {
      advance();
    }
    return limit - position;
  }

  private void advance() {
    require(1);
    Segment next = segments.get(nextSegment);
    position = 0;
    if (next.isOnHeap()) {
      bytes = next.bytes();
      limit = next.length();
    } else {
      limit = Math.min(SHORT_COPY_BYTES, next.length() - nextOffset);
      bytes = new byte[limit]; // A new one, since a copy of this reader may still read the last.
      next.block().bytes().get(nextOffset, bytes);
    }
    pass(next, limit);
  }

  private void pass(Segment next, int count) {
    laterBytes -= count;
    nextOffset += count;
    if (nextOffset == next.length()) {
      nextSegment++;
      nextOffset = 0;
    }
  }

  private void require(long count) {
    if (count < 0 || count > remaining()) {
      throw new IllegalStateException("tried to read more than was written");
    }
  }
}
