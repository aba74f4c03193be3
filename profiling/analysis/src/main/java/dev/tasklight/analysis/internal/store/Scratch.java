package dev.tasklight.analysis.internal.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Hands out zeroed memory for tables of any size: arrays up to a budget, then direct buffers up to
 * another, and then pieces of a temporary file that has no name, so that nothing is left behind
 * however the process ends.
 */
public final class Scratch implements Closeable {
  private static final int MAPPING_BYTES = 64 << 20;
  private static final long MOST_DIRECT_BYTES = 4L << 30;
  private static final int[] ZEROS = new int[Segment.LENGTH];

  private final Deque<int[]> returnedArrays = new ArrayDeque<>();
  private final Deque<IntBuffer> returnedBuffers = new ArrayDeque<>();
  private final Path directory;
  private long heapBytesLeft;
  private long directBytesLeft;
  private @Nullable FileChannel file;
  private ByteBuffer mapping = ByteBuffer.allocate(0);

  /**
   * Segments that widen may take the arrays to twice their budget, which is then a third of the
   * heap. The JVM allows as much direct memory as heap, and half is left to the reader and the
   * writers.
   */
  public Scratch() {
    this(Runtime.getRuntime().maxMemory() / 6, Runtime.getRuntime().maxMemory() / 2);
  }

  /** For a table that is filled beside an analysis, and so must leave it its memory. */
  public static Scratch small() {
    return new Scratch(0, Runtime.getRuntime().maxMemory() / 16);
  }

  private Scratch(long heapBytes, long directBytes) {
    this(
        heapBytes,
        Math.min(directBytes, MOST_DIRECT_BYTES),
        Path.of(System.getProperty("java.io.tmpdir")));
  }

  Scratch(long heapBytes, long directBytes, Path directory) {
    this.heapBytesLeft = heapBytes;
    this.directBytesLeft = directBytes;
    this.directory = directory;
  }

  /** An array, or null once the budget for them is spent. */
  synchronized int @Nullable [] takeArrayIfAny() {
    return heapBytesLeft >= Segment.BYTES ? takeArray() : null;
  }

  synchronized int[] takeArray() {
    heapBytesLeft -= Segment.BYTES;
    int[] used = returnedArrays.poll();
    if (used == null) {
      return new int[Segment.LENGTH];
    }
    Arrays.fill(used, 0);
    return used;
  }

  synchronized IntBuffer takeBuffer() {
    IntBuffer used = returnedBuffers.poll();
    if (used != null) {
      return used.put(0, ZEROS);
    }
    return freshBuffer().order(ByteOrder.nativeOrder()).asIntBuffer();
  }

  synchronized void giveBack(int[] array) {
    heapBytesLeft += Segment.BYTES;
    returnedArrays.push(array);
  }

  synchronized void giveBack(IntBuffer buffer) {
    returnedBuffers.push(buffer);
  }

  private ByteBuffer freshBuffer() {
    if (directBytesLeft >= Segment.BYTES) {
      directBytesLeft -= Segment.BYTES;
      return ByteBuffer.allocateDirect(Segment.BYTES);
    }
    if (!mapping.hasRemaining()) {
      mapping = mapMore();
    }
    int start = mapping.position();
    return mapping.position(start + Segment.BYTES).slice(start, Segment.BYTES);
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
      ByteBuffer zeros = ByteBuffer.allocate(Segment.BYTES);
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
    returnedArrays.clear();
    returnedBuffers.clear();
    if (file != null) {
      file.close();
    }
  }
}
