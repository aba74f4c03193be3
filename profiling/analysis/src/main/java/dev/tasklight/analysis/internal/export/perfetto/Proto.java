package dev.tasklight.analysis.internal.export.perfetto;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Builds one protocol-buffer message. The protobuf library would make JDK 25 warn about Unsafe, for
 * the three wire types that are needed here.
 */
final class Proto {
  private static final int VARINT = 0;
  private static final int FIXED_64 = 1;
  private static final int DELIMITED = 2;

  private byte[] bytes = new byte[64];
  private int size;

  Proto integer(int field, long value) {
    return varint(field << 3 | VARINT).varint(value);
  }

  Proto fixed64(int field, long value) {
    varint(field << 3 | FIXED_64).reserve(Long.BYTES);
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      bytes[size++] = (byte) (value >>> shift);
    }
    return this;
  }

  Proto real(int field, double value) {
    return fixed64(field, Double.doubleToRawLongBits(value));
  }

  Proto text(int field, String value) {
    return bytes(field, value.getBytes(StandardCharsets.UTF_8));
  }

  Proto bytes(int field, byte[] value) {
    return delimited(field, value, value.length);
  }

  Proto message(int field, Proto inner) {
    return delimited(field, inner.bytes, inner.size);
  }

  boolean isEmpty() {
    return size == 0;
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  private Proto delimited(int field, byte[] content, int length) {
    varint(field << 3 | DELIMITED).varint(length).reserve(length);
    System.arraycopy(content, 0, bytes, size, length);
    size += length;
    return this;
  }

  private Proto varint(long value) {
    reserve(10);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
  }
}
