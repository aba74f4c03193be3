package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Damage;
import dev.tasklight.trace.TraceException;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.format.MalformedException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** Walks the blocks of one file. After damage it searches for the next sound block. */
public final class FileScanner {
  private static final int WINDOW_BYTES = 4096;

  private final Path file;
  private final RandomAccessFile in;
  private final RunData run;
  private final BlockListener listener;
  private final long size;
  private final int namedRank;
  private final byte[] bytes = new byte[WINDOW_BYTES];
  private final ByteBuffer window = Blocks.wrap(bytes);
  private long windowStart;
  private int windowBytes;

  private FileScanner(Path file, RandomAccessFile in, RunData run, BlockListener listener)
      throws IOException {
    this.file = file;
    this.in = in;
    this.run = run;
    this.listener = listener;
    this.size = in.length();
    this.namedRank = FileNames.rankOf(file);
  }

  static void scan(Path file, RunData run) throws IOException {
    scan(file, run, run);
  }

  /** Gives the blocks to the listener. The run only checks whose they are, and learns of damage. */
  public static void scan(Path file, RunData run, BlockListener listener) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      FileScanner scanner = new FileScanner(file, in, run, listener);
      if (scanner.checkHeader()) {
        scanner.scanBlocks();
      }
    }
  }

  private boolean checkHeader() throws IOException {
    if (look(0) < Blocks.FILE_HEADER_BYTES) {
      damaged(size == 0 ? "the file is empty" : "not a Tasklight trace");
      return false;
    }
    int version = window.getInt(Long.BYTES);
    byte[] header = Arrays.copyOf(bytes, Blocks.FILE_HEADER_BYTES);
    if (Arrays.equals(header, Blocks.fileHeader(version))) {
      if (version < 1 || version > Blocks.VERSION) {
        throw new TraceException(
            (file + " has trace format " + version + ", and this Tasklight reads formats 1 to ")
                + (Blocks.VERSION + "; use a newer Tasklight"));
      }
      return true;
    }
    boolean ours = window.getLong(0) == Blocks.MAGIC || isHead(Blocks.FILE_HEADER_BYTES);
    damaged(ours ? "the file header is damaged" : "not a Tasklight trace");
    return ours;
  }

  private void scanBlocks() throws IOException {
    long offset = Blocks.FILE_HEADER_BYTES;
    while (offset < size) {
      offset = isHead(offset) ? readBlock(offset) : resynchronise(offset);
    }
  }

  private long readBlock(long offset) throws IOException {
    int at = (int) (offset - windowStart);
    int blockBytes = Blocks.HEADER_BYTES + window.getInt(at + Blocks.LENGTH);
    long end = offset + blockBytes;
    if (end > size) {
      cutAt(offset);
      return size;
    }
    run.checkRun(window.getLong(at + Blocks.RUN), file);
    BlockType type = BlockType.ofCode(window.getInt(at + Blocks.TYPE));
    int rank = window.getInt(at + Blocks.RANK);
    try {
      if (type == BlockType.CHUNK && !isReplacedWhileRunning()) {
        listener.add(new ChunkRef(file, offset, window, at));
        return end;
      }
      byte[] block = read(offset, blockBytes);
      if (!Blocks.isSound(block, blockBytes)) {
        throw new MalformedException("its checksum is wrong");
      }
      switch (type) {
        case INDEX -> end = readIndex(block, end);
        case CHUNK -> listener.add(ChunkRef.inMemory(file, block));
        default -> listener.accept(type, block);
      }
    } catch (MalformedException e) {
      String name = type.name().toLowerCase(Locale.ROOT);
      String what = "the " + name + " block at byte " + offset + " is lost: " + e.getMessage();
      run.damage.add(new Damage(file.toString(), Math.max(rank, -1), what));
    }
    return end;
  }

  private boolean isReplacedWhileRunning() {
    return namedRank >= 0 && file.endsWith(FileNames.part(namedRank, "open"));
  }

  /** An index holds the heads of the chunks that follow it, which spares a seek for each. */
  private long readIndex(byte[] index, long firstChunk) throws IOException {
    ByteBuffer heads = Blocks.wrap(index);
    long offset = firstChunk;
    for (int at = Blocks.HEADER_BYTES; at < index.length; at += Blocks.HEAD_BYTES) {
      if (!Blocks.hasSoundHead(index, at, index.length - at)) {
        // The merge leaves an entry blank for each chunk that it could not read.
        break;
      }
      ChunkRef chunk = new ChunkRef(file, offset, heads, at);
      if (offset + chunk.size > size) {
        break;
      }
      listener.add(chunk);
      offset += chunk.size;
    }
    return offset;
  }

  private long resynchronise(long from) throws IOException {
    boolean padding = true;
    for (long offset = from; offset < size && look(offset) > 0; offset++) {
      if (isHead(offset)) {
        damaged("bytes " + from + " to " + offset + " are unreadable");
        return offset;
      }
      padding &= window.get((int) (offset - windowStart)) == 0;
    }
    if (!padding) {
      cutAt(from);
    }
    return size;
  }

  private void cutAt(long offset) {
    if (!run.ranksWithRings.contains(namedRank)) {
      damaged("the file is cut off or unreadable from byte " + offset);
    }
  }

  private void damaged(String description) {
    run.damage.add(new Damage(file.toString(), namedRank, description));
  }

  private boolean isHead(long offset) throws IOException {
    int available = look(offset);
    return Blocks.hasSoundHead(bytes, (int) (offset - windowStart), available);
  }

  /** Brings a block's head into the window, and returns how many bytes are there from it on. */
  private int look(long offset) throws IOException {
    long windowEnd = windowStart + windowBytes;
    if (offset < windowStart || Math.min(size, offset + Blocks.HEAD_BYTES) > windowEnd) {
      in.seek(offset);
      windowStart = offset;
      windowBytes = Math.max(0, in.read(bytes));
    }
    return (int) (windowStart + windowBytes - offset);
  }

  private byte[] read(long offset, int length) throws IOException {
    int at = (int) (offset - windowStart);
    if (at + length <= windowBytes) {
      return Arrays.copyOfRange(bytes, at, at + length);
    }
    byte[] block = new byte[length];
    in.seek(offset);
    in.readFully(block);
    return block;
  }
}
