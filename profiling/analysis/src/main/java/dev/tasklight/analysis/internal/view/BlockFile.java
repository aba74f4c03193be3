package dev.tasklight.analysis.internal.view;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * A file of compressed blocks, which any number of threads may append and read. A block is known by
 * its position, and is checked whenever it is read.
 *
 * <pre>
 * file   | heading | block | block | ... | position of the last block: 8 |
 * block  | length: 4 | its complement: 4 | checksum: 4 | zlib data |
 * </pre>
 *
 * <p>The checksum covers the heading too, so a block of another file that is copied over this one
 * does not pass. zlib's own checksum is not enough: a damaged zlib header can read as no data.
 */
final class BlockFile implements Closeable {
  /** The bytes in the file are not those that were written. */
  static final class DamagedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DamagedException(IOException cause) {
      super(cause);
    }
  }

  private static final int HEADER_BYTES = 3 * Integer.BYTES;

  private final FileChannel channel;
  private final byte[] heading;
  private final AtomicLong size;

  private BlockFile(FileChannel channel, byte[] heading) throws IOException {
    this.channel = channel;
    this.heading = heading;
    size = new AtomicLong(channel.size());
  }

  /** A new file that has no name, so that nothing is left behind however the process ends. */
  static BlockFile temporary(byte[] heading) throws IOException {
    BlockFile file =
        new BlockFile(
            FileChannel.open(
                Files.createTempFile("tasklight-", ".summary"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE),
            heading);
    file.write(ByteBuffer.wrap(heading));
    return file;
  }

  /** Opens a file for reading, and throws unless it begins with this heading. */
  static BlockFile open(Path path, byte[] heading) throws IOException {
    BlockFile file = new BlockFile(FileChannel.open(path), heading);
    try {
      if (!Arrays.equals(heading, file.bytesAt(0, heading.length).array())) {
        throw new IOException("the file has another heading");
      }
      return file;
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** Returns the block's position. */
  long append(byte[] block) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream out = new DeflaterOutputStream(packed, deflater, 8192)) {
      out.write(block);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
    byte[] data = packed.toByteArray();
    ByteBuffer framed = ByteBuffer.allocate(HEADER_BYTES + data.length);
    framed.putInt(data.length).putInt(~data.length).putInt(checksumOf(data)).put(data);
    return write(framed.flip());
  }

  private int checksumOf(byte[] packed) {
    CRC32C checksum = new CRC32C();
    checksum.update(heading);
    checksum.update(packed);
    return (int) checksum.getValue();
  }

  /** Ends the file with the block that says where all others are. */
  void appendLast(byte[] block) {
    write(ByteBuffer.allocate(Long.BYTES).putLong(0, append(block)));
  }

  byte[] read(long position) {
    try {
      ByteBuffer header = bytesAt(position, HEADER_BYTES);
      int length = header.getInt(0);
      if (header.getInt(Integer.BYTES) != ~length) {
        throw new IOException("no block begins at " + position);
      }
      byte[] packed = bytesAt(position + HEADER_BYTES, length).array();
      if (header.getInt(2 * Integer.BYTES) != checksumOf(packed)) {
        throw new IOException("the block at " + position + " has a wrong checksum");
      }
      try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
        return in.readAllBytes();
      }
    } catch (IOException e) {
      throw new DamagedException(e);
    }
  }

  byte[] readLast() throws IOException {
    long end = size.get() - Long.BYTES;
    long position = bytesAt(end, Long.BYTES).getLong(0);
    if (position + HEADER_BYTES + bytesAt(position, Integer.BYTES).getInt(0) != end) {
      throw new IOException("the file does not end with the position of its last block");
    }
    return read(position);
  }

  void copyTo(FileChannel copy) throws IOException {
    for (long at = 0; at < size.get(); ) {
      at += channel.transferTo(at, size.get() - at, copy);
    }
  }

  private long write(ByteBuffer bytes) {
    long position = size.getAndAdd(bytes.remaining());
    try {
      while (bytes.hasRemaining()) {
        channel.write(bytes, position + bytes.position());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          String.format(
              "no room for a summary in %s (%s). Choose a window, or another directory with -Djava.io.tmpdir",
              System.getProperty("java.io.tmpdir"), e.getMessage()),
          e);
    }
    return position;
  }

  private ByteBuffer bytesAt(long position, int length) throws IOException {
    if (position < 0 || length < 0 || position > size.get() - length) {
      throw new EOFException();
    }
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (channel.read(bytes, position + bytes.position()) < 0) {
        throw new EOFException();
      }
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
