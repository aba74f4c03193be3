package dev.tasklight.trace.internal.format;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * The framing of every trace file: a file header, then checksummed blocks. All is little-endian.
 *
 * <pre>
 * file   0 magic (8)   8 version (4)   12 CRC-32C of the first 12 bytes (4)
 * block  0 sync (4)    4 type (4)       8 rank (4)    12 payload length (4)
 *       16 run (8)    24 CRC-32C of the payload (4)
 *       28 CRC-32C of bytes 0 to 27 and of the payload's first 48 bytes (4)    32 payload
 * </pre>
 *
 * The second checksum lets a reader index a chunk without reading all of it.
 */
public final class Blocks {
  public static final int VERSION = 2;
  public static final long MAGIC = 0x0A1A0A0D544C5489L;
  public static final int FILE_HEADER_BYTES = 16;

  static final int SYNC = 0xB10C7A5C;
  public static final int TYPE = 4;
  public static final int RANK = 8;
  public static final int LENGTH = 12;
  public static final int RUN = 16;
  static final int PAYLOAD_CRC = 24;
  static final int HEAD_CRC = 28;
  public static final int HEADER_BYTES = 32;

  /** The bytes that the head checksum guards, which is also an entry of an index. */
  public static final int HEAD_BYTES = HEADER_BYTES + Chunks.HEADER_BYTES;

  public static final int MAX_PAYLOAD_BYTES = 1 << 22;
  static final int MAX_TEXT_BYTES = 1 << 16;

  /** Nine years either side of a clock's zero, so that sums of times cannot overflow. */
  public static final long MAX_TIME_NS = 1L << 58;

  private Blocks() {}

  /** Returns a time that was read, if it can be one. */
  public static long checkTime(long timeNs) {
    if (timeNs < -MAX_TIME_NS || timeNs > MAX_TIME_NS) {
      throw new MalformedException("the time " + timeNs + " is out of range");
    }
    return timeNs;
  }

  public static ByteBuffer wrap(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public static byte[] fileHeader(int version) {
    byte[] header = new byte[FILE_HEADER_BYTES];
    wrap(header).putLong(MAGIC).putInt(version).putInt(crc(header, 0, 12));
    return header;
  }

  public static byte[] block(BlockType type, long run, int rank, byte[] payload) {
    byte[] block = new byte[HEADER_BYTES + payload.length];
    System.arraycopy(payload, 0, block, HEADER_BYTES, payload.length);
    seal(block, type, run, rank, payload.length);
    return block;
  }

  /** Fills in the header before a payload that is already in place. */
  public static void seal(byte[] block, BlockType type, long run, int rank, int length) {
    ByteBuffer header = wrap(block).putInt(SYNC).putInt(type.code()).putInt(rank).putInt(length);
    header.putLong(run).putInt(crc(block, HEADER_BYTES, length));
    header.putInt(headCrc(block, 0, length));
  }

  /** Whether a sound block header is at {@code at}, with {@code available} bytes from there. */
  public static boolean hasSoundHead(byte[] data, int at, int available) {
    ByteBuffer bytes = wrap(data);
    if (available < HEADER_BYTES || bytes.getInt(at) != SYNC) {
      return false;
    }
    int length = bytes.getInt(at + LENGTH);
    return length >= 0
        && length <= MAX_PAYLOAD_BYTES
        && available >= HEADER_BYTES + Math.min(length, Chunks.HEADER_BYTES)
        && bytes.getInt(at + HEAD_CRC) == headCrc(data, at, length);
  }

  /** Whether the first {@code size} bytes are exactly one sound block. */
  public static boolean isSound(byte[] block, int size) {
    ByteBuffer bytes = wrap(block);
    return hasSoundHead(block, 0, size)
        && bytes.getInt(LENGTH) == size - HEADER_BYTES
        && bytes.getInt(PAYLOAD_CRC) == crc(block, HEADER_BYTES, size - HEADER_BYTES);
  }

  public static FieldReader payload(byte[] block) {
    return new FieldReader(block, HEADER_BYTES, block.length);
  }

  private static int headCrc(byte[] bytes, int at, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, at, HEAD_CRC);
    crc.update(bytes, at + HEADER_BYTES, Math.min(length, Chunks.HEADER_BYTES));
    return (int) crc.getValue();
  }

  private static int crc(byte[] bytes, int from, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, length);
    return (int) crc.getValue();
  }
}
