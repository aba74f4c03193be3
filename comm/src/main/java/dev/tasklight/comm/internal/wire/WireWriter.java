package dev.tasklight.comm.internal.wire;

import dev.tasklight.comm.internal.transport.Block;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reusable room for one thread to write a message in. Its bytes are the sealed segments, then the
 * open block, then the array. Single numbers go to the array. Once the message is large, arrays of
 * numbers go straight into blocks of the transport's, as long as it has any.
 *
 * <p>The copying of a large array that is known to stay as it is can be put off until {@link
 * #stream}. The length of the message is then known before its first piece leaves. Such deferred
 * runs lie between the open block and the array.
 */
public class WireWriter {
  /** The most that one message can carry. */
  public static final long MAX_BYTES = 2L << 30;

  /** From this size on, a message travels in pieces of its own and not in a batch. */
  public static final int LARGE_BYTES = 48 * 1024;

  /** A shorter run of numbers is not worth the calls that writing it in place takes. */
  private static final int LEAST_IN_PLACE_BYTES = 256;

  private static final int SEGMENT_BYTES = SegmentPool.ARRAY_BYTES;
  private static final int FIRST_BYTES = 128;

  /** A shorter array would be too few pieces for their copies to overlap. */
  private static final int LEAST_DEFERRED_BYTES = 2 * SEGMENT_BYTES;

  private record Run(int offset, int count, int width, ByteViews.BulkCopy bulk) {}

  private final @Nullable SegmentPool pool;
  private final List<Segment> sealed = new ArrayList<>();

  /** The bytes before the array: those of the sealed segments, the open block and deferred runs. */
  private long sealedBytes;

  private @Nullable Block block;
  private int blockBytes;
  private byte[] bytes = new byte[FIRST_BYTES];
  private int position;
  private boolean defers;
  private @Nullable List<Run> deferred;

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
    if (sealedBytes > 0 || block != null) {
      sealBlock();
      sealed.forEach(Segment::release);
      sealed.clear();
      sealedBytes = 0;
      deferred = null;
    }
    defers = false;
    position = 0;
  }

  /** Promises that no array written from now on will change before {@link #reset}. */
  public final void deferAll() {
    defers = true;
  }

  /** Like {@link #segments}, but hands each over as soon as it is full. */
  public final void stream(Consumer<Segment> to) {
    int[] handed = {0};
    Runnable handOver =
        () -> {
          while (handed[0] < sealed.size()) {
            Segment segment = sealed.get(handed[0]++);
            segment.retain();
            to.accept(segment);
          }
        };
    copyDeferred(handOver);
    sealAll();
    handOver.run();
  }

  /** Returns all that was written, in segments that the caller then holds too. */
  public final List<Segment> segments() {
    copyDeferred();
    sealAll();
    sealed.forEach(Segment::retain);
    return List.copyOf(sealed);
  }

  private void sealAll() {
    if (block != null && position <= SEGMENT_BYTES - blockBytes) {
      moveArrayToBlock();
    }
    sealBlock();
    if (position > 0) {
      seal(FIRST_BYTES);
    }
  }

  /** The array that holds the last bytes written: all of them, if they fit one frame. */
  public final byte[] lastArray() {
    return bytes;
  }

  /** Appends a copy of all that the other writer holds, to the array. */
  public final void append(WireWriter other) {
    if (other.sealedBytes > 0) {
      other.copyDeferred();
      other.sealBlock();
      for (Segment segment : other.sealed) {
        writeToArray(
            0,
            segment.length(),
            1,
            (to, at, n) -> to.put(to.position(), segment.block().bytes(), at, n));
      }
    }
    copyToArray(other.bytes, 0, other.position);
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

  /**
   * Writes twice the length, plus one if any char needs two bytes; then Latin-1 or UTF-16. UTF-8
   * would lose an unpaired surrogate.
   */
  public final void writeString(String value) {
    int length = value.length();
    int allBits = 0;
    for (int i = 0; i < length; i++) {
      allBits |= value.charAt(i);
    }
    if (allBits <= 0xFF) {
      writeVarint(2L * length);
      writeBytes(value.getBytes(StandardCharsets.ISO_8859_1), 0, length);
    } else {
      writeVarint(2L * length + 1);
      char[] chars = value.toCharArray();
      writeBulk(0, length, Character.BYTES, (to, at, n) -> to.asCharBuffer().put(chars, at, n));
    }
  }

  public final void writeBytes(byte[] values, int offset, int count) {
    Objects.checkFromIndexSize(offset, count, values.length);
    if (count < LEAST_IN_PLACE_BYTES) {
      copyToArray(values, offset, count);
    } else {
      writeArray(values, offset, count, 1, (to, at, n) -> to.put(values, at, n));
    }
  }

  /** Writes the buffer's remaining bytes, without moving its position. */
  final void writeBytes(ByteBuffer from) {
    writeBulk(
        from.position(), from.remaining(), 1, (to, at, n) -> to.put(to.position(), from, at, n));
  }

  private void copyToArray(byte[] values, int offset, int count) {
    for (int done = 0; done < count; ) {
      int now = roomFor(count - done, 1);
      System.arraycopy(values, offset + done, bytes, position, now);
      position += now;
      done += now;
    }
  }

  public final void writeInts(int[] values, int offset, int count) {
    writeArray(
        values, offset, count, Integer.BYTES, (to, at, n) -> to.asIntBuffer().put(values, at, n));
  }

  public final void writeLongs(long[] values, int offset, int count) {
    writeArray(
        values, offset, count, Long.BYTES, (to, at, n) -> to.asLongBuffer().put(values, at, n));
  }

  public final void writeFloats(float[] values, int offset, int count) {
    writeArray(
        values, offset, count, Float.BYTES, (to, at, n) -> to.asFloatBuffer().put(values, at, n));
  }

  public final void writeDoubles(double[] values, int offset, int count) {
    writeArray(
        values, offset, count, Double.BYTES, (to, at, n) -> to.asDoubleBuffer().put(values, at, n));
  }

  private void writeArray(Object array, int offset, int count, int width, ByteViews.BulkCopy bulk) {
    long length = (long) count * width;
    if (!defers
        || pool == null
        || length < (deferred == null ? LEAST_DEFERRED_BYTES : LEAST_IN_PLACE_BYTES)) {
      writeBulk(offset, count, width, bulk);
      return;
    }
    Objects.checkFromIndexSize(offset, count, Array.getLength(array));
    checkLimit(length);
    byte[] before = Arrays.copyOf(bytes, position);
    if (deferred == null) {
      deferred = new ArrayList<>();
    }
    deferred.add(new Run(0, before.length, 1, (to, at, n) -> to.put(before, at, n)));
    deferred.add(new Run(offset, count, width, bulk));
    sealedBytes += position + length;
    position = 0;
  }

  private void copyDeferred() {
    copyDeferred(() -> {});
  }

  private void copyDeferred(Runnable afterEachPiece) {
    List<Run> runs = deferred;
    if (runs == null) {
      return;
    }
    deferred = null;
    byte[] after = Arrays.copyOf(bytes, position);
    position = 0;
    runs.forEach(run -> sealedBytes -= (long) run.count * run.width);
    for (Run run : runs) {
      for (int done = 0, now; done < run.count; done += now) {
        now = Math.min(run.count - done, SEGMENT_BYTES / run.width);
        int inPlace = writeInPlace(run.offset + done, now, run.width, run.bulk);
        writeToArray(run.offset + done + inPlace, now - inPlace, run.width, run.bulk);
        afterEachPiece.run();
      }
    }
    copyToArray(after, 0, after.length);
  }

  private void writeBulk(int offset, int count, int width, ByteViews.BulkCopy bulk) {
    Objects.checkIndex(count, Integer.MAX_VALUE);
    long length = (long) count * width;
    int done = 0;
    if (pool != null && length >= LEAST_IN_PLACE_BYTES && size() + length >= LARGE_BYTES) {
      checkLimit(length);
      copyDeferred();
      done = writeInPlace(offset, count, width, bulk);
    }
    writeToArray(offset + done, count - done, width, bulk);
  }

  /** Writes elements into the transport's blocks while it has any, and returns how many. */
  private int writeInPlace(int offset, int count, int width, ByteViews.BulkCopy bulk) {
    if (position > 0 && !moveArrayToBlock()) {
      return 0;
    }
    int done = 0;
    for (Block open; done < count && (open = blockWithRoomFor(width)) != null; ) {
      int now = Math.min(count - done, (SEGMENT_BYTES - blockBytes) / width);
      bulk.copy(ByteViews.window(open, blockBytes, now * width), offset + done, now);
      blockBytes += now * width;
      sealedBytes += (long) now * width;
      done += now;
    }
    return done;
  }

  private boolean moveArrayToBlock() {
    Block open = blockWithRoomFor(position);
    if (open != null) {
      open.bytes().put(blockBytes, bytes, 0, position);
      blockBytes += position;
      sealedBytes += position;
      position = 0;
    }
    return open != null;
  }

  private @Nullable Block blockWithRoomFor(int count) {
    if (block == null || count > SEGMENT_BYTES - blockBytes) {
      sealBlock();
      block = Objects.requireNonNull(pool).claim();
    }
    return block;
  }

  private void sealBlock() {
    if (block != null) {
      if (blockBytes > 0) {
        sealed.add(new Segment(block, blockBytes));
      } else {
        block.release();
      }
      block = null;
      blockBytes = 0;
    }
  }

  private void writeToArray(int offset, int count, int width, ByteViews.BulkCopy bulk) {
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
    copyDeferred();
    byte[] next = pool != null ? pool.take() : new byte[nextLength];
    sealBlock();
    sealed.add(new Segment(new HeapBlock(bytes, pool), position));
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
