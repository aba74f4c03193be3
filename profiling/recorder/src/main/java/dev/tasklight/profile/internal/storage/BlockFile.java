package dev.tasklight.profile.internal.storage;

import dev.tasklight.trace.internal.format.Blocks;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A new file that blocks are appended to. It is no channel, which an interrupt would close. */
final class BlockFile implements Closeable {
  private final RankDirectory directory;
  private final String name;
  private final RandomAccessFile out;
  private final @Nullable Object identity;
  private long size;

  BlockFile(RankDirectory directory, String name) throws IOException {
    this.directory = directory;
    this.name = name;
    Path path = Files.createFile(directory.resolve(name));
    identity = identityOf(path);
    out = new RandomAccessFile(path.toFile(), "rw");
    try {
      append(Blocks.fileHeader(Blocks.VERSION), Blocks.FILE_HEADER_BYTES);
    } catch (IOException e) {
      out.close();
      Files.delete(path);
      throw e;
    }
  }

  Path path() {
    return directory.resolve(name);
  }

  /**
   * Throws if the path no longer leads to this file. A new job may have moved it aside, once our
   * rank 0 was dead, and then the names in the directory are that job's.
   */
  void checkInPlace() throws IOException {
    if (!Objects.equals(identity, identityOf(path()))) {
      throw new IOException("its files have been moved");
    }
  }

  /** Writes all of a block or none. */
  void append(byte[] block, int length) throws IOException {
    try {
      out.write(block, 0, length);
    } catch (IOException e) {
      out.setLength(size);
      throw e;
    }
    size += length;
  }

  /** Overwrites all after the file header, which needs no new space if it is no longer. */
  void rewrite(byte[] blocks) throws IOException {
    out.seek(Blocks.FILE_HEADER_BYTES);
    out.write(blocks);
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  private static @Nullable Object identityOf(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
  }
}
