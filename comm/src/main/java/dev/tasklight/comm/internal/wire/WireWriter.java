package dev.tasklight.comm.internal.wire;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reusable room for one thread to write a message in. No number straddles two segments. */
public class WireWriter {
  /** The most that one message can carry. */
  public static final long MAX_BYTES = 2L << 30;

  private static final int SEGMENT_BYTES = SegmentPool.ARRAY_BYTES;
  private static final int FIRST_BYTES = 128;

  private final @Nullable SegmentPool pool;
  private final List<Segment> sealed = new ArrayList<>();
  private long sealedBytes;
  private byte[] bytes = new byte[FIRST_BYTES];
  private int position;

  public WireWriter() {
    pool = null;
  }

  /** Makes a writer that will be reused, and that draws on the pool once it needs full segments. */
  public WireWriter(SegmentPool pool) {
    this.pool = pool;
  }

  public final long size() {
    return sealedBytes + position;
  }

  public final void reset() {
    if (sealedBytes > 0) {
      sealed.forEach(Segment::release);
      sealed.clear();
      sealedBytes = 0;
    }
    position = 0;
  }

  /** Returns all that was written, in segments that the caller then holds too. */
  public final List<Segment> segments() {
    if (position > 0) {
      seal(FIRST_BYTES);
    }
    sealed.forEach(Segment::retain);
    return List.copyOf(sealed);
  }

  /** The array that holds the last bytes written: all of them, if they fit one frame. */
  public final byte[] lastArray() {
    return bytes;
  }

  /** Appends a copy of all that the other writer holds. */
  public final void append(WireWriter other) {
    for (int i = 0; i < other.sealed.size(); i++) {
      Segment segment = other.sealed.get(i);
      writeBytes(segment.bytes(), 0, segment.length());
    }
    writeBytes(other.bytes, 0, other.position);
  }

  public final void writeBoolean(boolean value) {
    writeByte((byte) (value ? 1 : 0));
  }

  public final void writeByte(byte value) {
    reserve(1);
    bytes[position++] = value;
  }

  public final void writeInt(int value) {
    reserve(Integer.BYTES);
    ByteViews.INT.set(bytes, position, value);
    position += Integer.BYTES;
  }

  public final void writeLong(long value) {
    reserve(Long.BYTES);
    ByteViews.LONG.set(bytes, position, value);
    position += Long.BYTES;
  }

  public final void writeFloat(float value) {
    writeInt(Float.floatToRawIntBits(value));
  }

  public final void writeDouble(double value) {
    writeLong(Double.doubleToRawLongBits(value));
  }

  /** Writes a number that is mostly small and not negative, seven bits to the byte. */
  public final void writeVarint(long value) {
    reserve(ByteViews.MAX_VARINT_BYTES);
    byte[] out = bytes;
    int at = position;
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      out[at++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    out[at] = (byte) rest;
    position = at + 1;
  }

  public final void writeSignedVarint(long value) {
    writeVarint((value << 1) ^ (value >> 63));
  }

  /** Writes each char as a varint, since UTF-8 would lose an unpaired surrogate. */
  public final void writeString(String value) {
    writeVarint(value.length());
    for (int i = 0; i < value.length(); i++) {
      writeVarint(value.charAt(i));
    }
  }

  public final void writeBytes(byte[] values, int offset, int count) {
    Objects.checkFromIndexSize(offset, count, values.length);
    for (int done = 0; done < count; ) {
      int now = roomFor(count - done, 1);
      System.arraycopy(values, offset + done, bytes, position, now);
      position += now;
      done += now;
    }
  }

  public final void writeInts(int[] values, int offset, int count) {
    writeBulk(offset, count, Integer.BYTES, (to, at, n) -> to.asIntBuffer().put(values, at, n));
  }

  public final void writeLongs(long[] values, int offset, int count) {
    writeBulk(offset, count, Long.BYTES, (to, at, n) -> to.asLongBuffer().put(values, at, n));
  }

  public final void writeFloats(float[] values, int offset, int count) {
    writeBulk(offset, count, Float.BYTES, (to, at, n) -> to.asFloatBuffer().put(values, at, n));
  }

  public final void writeDoubles(double[] values, int offset, int count) {
    writeBulk(offset, count, Double.BYTES, (to, at, n) -> to.asDoubleBuffer().put(values, at, n));
  }

  private void writeBulk(int offset, int count, int width, ByteViews.BulkCopy bulk) {
    Objects.checkIndex(count, Integer.MAX_VALUE);
    for (int done = 0; done < count; ) {
      int now = roomFor(count - done, width);
      bulk.copy(ByteViews.window(bytes, position, now * width), offset + done, now);
      position += now * width;
      done += now;
    }
  }

  /** Makes room for some of the elements, and returns for how many. */
  private int roomFor(int elements, int width) {
    long wanted = (long) elements * width;
    if (wanted > bytes.length - position) {
      checkLimit(wanted);
      if (SEGMENT_BYTES - position < width) {
        seal((int) Math.min(SEGMENT_BYTES, wanted + FIRST_BYTES));
      } else if (bytes.length < SEGMENT_BYTES) {
        grow(wanted);
      }
    }
    return Math.min(elements, (bytes.length - position) / width);
  }

  private void reserve(int count) {
    if (count > bytes.length - position) {
      makeRoom(count);
    }
  }

  private void makeRoom(int count) {
    checkLimit(count);
    if (position + count > SEGMENT_BYTES) {
      seal(SEGMENT_BYTES);
    } else {
      grow(count);
    }
  }

  private void grow(long more) {
    long length = Math.max(2L * bytes.length, position + more);
    bytes = Arrays.copyOf(bytes, (int) Math.min(SEGMENT_BYTES, length));
  }

  private void seal(int nextLength) {
    byte[] next = pool != null ? pool.take() : new byte[nextLength];
    sealed.add(new Segment(bytes, position, pool));
    sealedBytes += position;
    bytes = next;
    position = 0;
  }

  private void checkLimit(long more) {
    if (size() + more > MAX_BYTES) {
      throw new IllegalArgumentException(
          "the value encodes to more than 2 GiB, the most that can go to another rank;"
              + " split it over several keys or slots");
    }
  }
}
