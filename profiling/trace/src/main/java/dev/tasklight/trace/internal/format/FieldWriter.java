package dev.tasklight.trace.internal.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A reusable buffer of varints, texts and sources. It allocates only to grow. */
public final class FieldWriter {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int INITIAL_BYTES = 256;
  private static final int RETAINED_BYTES = 1 << 16;

  /** Room for one varint, and for reading the last bytes as a whole word. */
  private static final int SLACK = 24;

  private byte[] bytes;
  private int size;

  public FieldWriter() {
    this(INITIAL_BYTES);
  }

  private FieldWriter(int capacity) {
    bytes = new byte[capacity];
  }

  /** A buffer that starts small, since each of very many threads may have one. */
  static FieldWriter small() {
    return new FieldWriter(Long.BYTES + SLACK);
  }

  public FieldWriter clear() {
    size = 0;
    return this;
  }

  public int size() {
    return size;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  public FieldWriter unsigned(long value) {
    int at = size;
    if (value >>> 28 != 0 || at + SLACK > bytes.length) {
      return unsignedOfAnySize(value);
    }
    // No loop and no branch: spread the groups of seven bits, and flag all bytes but the last.
    long groups = value + (value & ~0x3FFFL) * 3;
    groups += groups & 0x3F803F80L;
    int last = (Long.SIZE - 1 - Long.numberOfLeadingZeros(groups | 1)) >>> 3;
    WORDS.set(bytes, at, groups | (0x808080L >>> ((3 - last) * Byte.SIZE)));
    size = at + last + 1;
    return this;
  }

  private FieldWriter unsignedOfAnySize(long value) {
    reserve(0);
    byte[] out = bytes;
    int at = size;
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      out[at++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    out[at] = (byte) rest;
    size = at + 1;
    return this;
  }

  public FieldWriter signed(long value) {
    return unsigned(value << 1 ^ value >> 63);
  }

  public FieldWriter flag(boolean value) {
    return unsigned(value ? 1 : 0);
  }

  /** Byte order is reversed, so that round numbers are short. */
  public FieldWriter real(double value) {
    return unsigned(Long.reverseBytes(Double.doubleToRawLongBits(value)));
  }

  /**
   * Writes a source. A recorded task of the same stream, the usual case, is an even number: twice
   * its distance back from {@code baseOrdinal}.
   */
  public FieldWriter source(long source, long ownTasks, long baseOrdinal) {
    long ordinal = SourceBits.ordinal(source);
    if (source - ordinal == ownTasks && ordinal <= baseOrdinal) {
      return unsigned((baseOrdinal - ordinal) << 1);
    }
    int kind = SourceBits.kind(source);
    int recorded = SourceBits.isRecorded(source) ? 2 : 0;
    unsigned((long) SourceBits.origin(source) << 5 | kind << 2 | recorded | 1);
    return kind == 0 ? this : unsigned(ordinal);
  }

  public FieldWriter text(String value) {
    return text(value, Blocks.MAX_TEXT_BYTES);
  }

  /** Writes twice the length, plus one if the text was cut to fit, and then its UTF-8. */
  public FieldWriter text(String value, int maxBytes) {
    int chars = 0;
    int length = 0;
    while (chars < value.length()) {
      int point = value.codePointAt(chars);
      if (length + utf8Length(point) > maxBytes) {
        break;
      }
      length += utf8Length(point);
      chars += Character.charCount(point);
    }
    unsigned((long) length << 1 | (chars < value.length() ? 1 : 0));
    reserve(length);
    for (int i = 0; i < chars; ) {
      int point = value.codePointAt(i);
      putUtf8(point);
      i += Character.charCount(point);
    }
    return this;
  }

  /** Appends a part of another buffer as it is. */
  public FieldWriter append(FieldWriter other, int from, int length) {
    reserve(length);
    System.arraycopy(other.bytes, from, bytes, size, length);
    size += length;
    return this;
  }

  public FieldWriter append(byte[] raw) {
    reserve(raw.length);
    System.arraycopy(raw, 0, bytes, size, raw.length);
    size += raw.length;
    return this;
  }

  long wordAt(int index) {
    return (long) WORDS.get(bytes, index);
  }

  /** Keeps the first bytes, and gives back the memory that a rare huge record took. */
  void truncate(int newSize) {
    size = newSize;
    if (bytes.length > RETAINED_BYTES) {
      bytes = Arrays.copyOf(bytes, newSize + INITIAL_BYTES);
    }
  }

  private void reserve(int length) {
    if (size + length + SLACK > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, size + length + SLACK));
    }
  }

  private static int utf8Length(int point) {
    return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
  }

  private void putUtf8(int point) {
    int trailing = utf8Length(point) - 1;
    bytes[size++] =
        (byte) (trailing == 0 ? point : (0xFF80 >> trailing) | (point >> (6 * trailing)));
    for (int i = trailing - 1; i >= 0; i--) {
      bytes[size++] = (byte) (0x80 | ((point >> (6 * i)) & 0x3F));
    }
  }
}
