package dev.tasklight.trace.internal.merge;

import dev.tasklight.trace.Damage;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.read.ChunkLoader;
import dev.tasklight.trace.internal.read.ChunkRef;
import dev.tasklight.trace.internal.read.RunData;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.List;

/** Writes the blocks of a merged file as they come, and indexes its chunks, in bounded memory. */
final class MergedFile {
  private static final int CHUNKS_PER_INDEX = 1024;
  private static final int BUFFER_BYTES = 1 << 16;

  private final RunData run;
  private final ChunkLoader loader;
  private final RandomAccessFile out;
  private final OutputStream buffer;
  private final List<ChunkRef> chunks = new ArrayList<>();

  MergedFile(RunData run, ChunkLoader loader, RandomAccessFile out) throws IOException {
    this.run = run;
    this.loader = loader;
    this.out = out;
    buffer = new BufferedOutputStream(new FileOutputStream(out.getFD()), BUFFER_BYTES);
    buffer.write(Blocks.fileHeader(Blocks.VERSION));
  }

  void write(List<byte[]> blocks) throws IOException {
    for (byte[] block : blocks) {
      buffer.write(block);
    }
  }

  void write(ChunkRef chunk) throws IOException {
    chunks.add(chunk);
    if (chunks.size() == CHUNKS_PER_INDEX) {
      flushChunks();
    }
  }

  /** States the damage, including what the copying found, and waits for the disk. */
  void finish() throws IOException {
    if (!chunks.isEmpty()) {
      flushChunks();
    }
    for (Damage damage : run.damage) {
      byte[] payload = new FieldWriter().text(damage.file()).text(damage.description()).toArray();
      buffer.write(Blocks.block(BlockType.DAMAGE, run.id, damage.rank(), payload));
    }
    buffer.write(Blocks.block(BlockType.END, run.id, -1, new byte[0]));
    buffer.flush();
    out.getFD().sync();
  }

  /** The index goes before its chunks, but is filled in after: some may turn out to be damaged. */
  private void flushChunks() throws IOException {
    buffer.flush();
    byte[] heads = new byte[chunks.size() * Blocks.HEAD_BYTES];
    long indexAt = out.getFilePointer();
    out.seek(indexAt + Blocks.HEADER_BYTES + heads.length);
    byte[] block = new byte[chunks.stream().mapToInt(chunk -> chunk.size).max().orElse(0)];
    int at = 0;
    for (ChunkRef chunk : chunks) {
      if (loader.load(chunk, block)) {
        out.write(block, 0, chunk.size);
        System.arraycopy(block, 0, heads, at, Blocks.HEAD_BYTES);
        at += Blocks.HEAD_BYTES;
      }
    }
    long end = out.getFilePointer();
    out.seek(indexAt);
    out.write(Blocks.block(BlockType.INDEX, run.id, -1, heads));
    out.seek(end);
    chunks.clear();
  }
}
