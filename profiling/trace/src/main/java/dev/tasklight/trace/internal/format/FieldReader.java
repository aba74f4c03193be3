package dev.tasklight.trace.internal.format;

import java.nio.charset.StandardCharsets;

/** Reads what {@link FieldWriter} wrote. Bad bytes only ever cause a {@link MalformedException}. */
public final class FieldReader {
  static final String ELLIPSIS = "…";

  private byte[] bytes;
  private int position;
  private int limit;

  public FieldReader(byte[] bytes, int from, int limit) {
    this.bytes = bytes;
    this.position = from;
    this.limit = limit;
  }

  public static FieldReader empty() {
    return new FieldReader(new byte[0], 0, 0);
  }

  public void reset(byte[] newBytes, int from, int newLimit) {
    bytes = newBytes;
    position = from;
    limit = newLimit;
  }

  public boolean hasMore() {
    return position < limit;
  }

  public int position() {
    return position;
  }

  /** Goes back to an earlier position. */
  void rewind(int earlier) {
    position = earlier;
  }

  int oneByte() {
    if (position >= limit) {
      throw new MalformedException("a record is cut short");
    }
    return bytes[position++] & 0xFF;
  }

  public long unsigned() {
    // Nearly all numbers take one byte or two.
    int at = position;
    if (at + 1 < limit) {
      int first = bytes[at];
      if (first >= 0) {
        position = at + 1;
        return first;
      }
      int second = bytes[at + 1];
      if (second >= 0) {
        position = at + 2;
        return (first & 0x7F) | (second << 7);
      }
    }
    return longUnsigned();
  }

  private long longUnsigned() {
    int next = oneByte();
    long value = next & 0x7F;
    for (int shift = 7; next >= 0x80; shift += 7) {
      if (shift > 63) {
        throw new MalformedException("a number is too long");
      }
      next = oneByte();
      value |= (long) (next & 0x7F) << shift;
    }
    return value;
  }

  public long signed() {
    long value = unsigned();
    return value >>> 1 ^ -(value & 1);
  }

  public boolean flag() {
    return unsigned() != 0;
  }

  public double real() {
    return Double.longBitsToDouble(Long.reverseBytes(unsigned()));
  }

  /** Reads a number from 0 up to, but not including, {@code bound}. */
  public int below(int bound) {
    long value = unsigned();
    if (value < 0 || value >= bound) {
      throw new MalformedException("the number " + value + " should be under " + bound);
    }
    return (int) value;
  }

  public int id() {
    return below(Integer.MAX_VALUE);
  }

  /** Reads a count of things that each take at least one of the remaining bytes. */
  public int count() {
    return below(limit - position + 1);
  }

  public <T> T oneOf(T[] choices) {
    return choices[below(choices.length)];
  }

  public long source(long ownTasks, long baseOrdinal) {
    long head = unsigned();
    if ((head & 1) == 0) {
      return ownTasks | SourceBits.ordinal(baseOrdinal - (head >>> 1));
    }
    int kind = (int) (head >> 2) & 7;
    return kind == 0 ? 0 : SourceBits.of(kind, (head & 2) != 0, (int) (head >> 5), unsigned());
  }

  public String text() {
    int head = id();
    int from = skip(head >> 1);
    String text = new String(bytes, from, head >> 1, StandardCharsets.UTF_8);
    return (head & 1) == 0 ? text : text + ELLIPSIS;
  }

  void skipText() {
    skip(id() >> 1);
  }

  /** Moves on, and returns where it was. */
  public int skip(int length) {
    if (length > limit - position) {
      throw new MalformedException("a record is cut short");
    }
    position += length;
    return position - length;
  }

  /** Copies bytes that were already read. */
  public void copy(int from, byte[] into, int at, int length) {
    System.arraycopy(bytes, from, into, at, length);
  }
}
