package dev.tasklight.analysis.internal.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands out zeroed memory outside the heap: direct buffers up to a budget, and then pieces of a
 * temporary file that has no name, so that nothing is left behind however the process ends.
 */
public final class Scratch implements Closeable {
  static final int SEGMENT_BYTES = 1 << 19;

  /** An analysis that has used this much gets more in blocks of that size, zeroed in advance. */
  private static final int BLOCK_BYTES = 16 << 20;

  private static final int MAPPING_BYTES = 64 << 20;
  private static final long MOST_DIRECT_BYTES = 4L << 30;

  private final Deque<LongBuffer> returned = new ArrayDeque<>();
  private final Path directory;
  private long directBytesLeft;
  private @Nullable FileChannel file;
  private long usedBytes;
  private ByteBuffer block = ByteBuffer.allocate(0);
  private @Nullable Supplier<ByteBuffer> comingBlock;

  /** The JVM allows as much direct memory as heap. Half is left to the reader and the writers. */
  public Scratch() {
    this(
        Math.min(Runtime.getRuntime().maxMemory() / 2, MOST_DIRECT_BYTES),
        Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** For a table that is filled beside an analysis, and so must leave it its direct memory. */
  public static Scratch small() {
    return new Scratch(
        Math.min(Runtime.getRuntime().maxMemory() / 16, MOST_DIRECT_BYTES),
        Path.of(System.getProperty("java.io.tmpdir")));
  }

  Scratch(long directBytes, Path directory) {
    this.directBytesLeft = directBytes;
    this.directory = directory;
  }

  synchronized LongBuffer take() {
    LongBuffer used = returned.poll();
    if (used != null) {
      return used.put(0, new long[used.capacity()]);
    }
    return fresh().order(ByteOrder.nativeOrder()).asLongBuffer();
  }

  synchronized void giveBack(LongBuffer segment) {
    returned.push(segment);
  }

  private ByteBuffer fresh() {
    if (!block.hasRemaining()) {
      block = nextBlock();
    }
    usedBytes += SEGMENT_BYTES;
    int start = block.position();
    return block.position(start + SEGMENT_BYTES).slice(start, SEGMENT_BYTES);
  }

  private ByteBuffer nextBlock() {
    ByteBuffer next;
    if (comingBlock != null) {
      next = comingBlock.get();
    } else {
      next = spend(SEGMENT_BYTES) ? ByteBuffer.allocateDirect(SEGMENT_BYTES) : mapMore();
    }
    comingBlock =
        usedBytes >= BLOCK_BYTES && spend(BLOCK_BYTES)
            ? Background.start(() -> ByteBuffer.allocateDirect(BLOCK_BYTES))
            : null;
    return next;
  }

  private boolean spend(int directBytes) {
    boolean affordable = directBytesLeft >= directBytes;
    directBytesLeft -= affordable ? directBytes : 0;
    return affordable;
  }

  private ByteBuffer mapMore() {
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile(directory, "tasklight-", ".scratch"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      // Written before it is mapped: on a full disk, touching a hole would crash the JVM.
      long start = file.size();
      ByteBuffer zeros = ByteBuffer.allocate(SEGMENT_BYTES);
      for (long at = 0; at < MAPPING_BYTES; ) {
        at += file.write(zeros.clear(), start + at);
      }
      return file.map(FileChannel.MapMode.READ_WRITE, start, MAPPING_BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException(
          String.format(
              "no scratch space in %s (%s). Choose a window, or another directory with -Djava.io.tmpdir",
              directory, e.getMessage()),
          e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    returned.clear();
    if (file != null) {
      file.close();
    }
  }
}
