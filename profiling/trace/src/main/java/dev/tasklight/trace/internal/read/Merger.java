package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Damage;
import dev.tasklight.trace.TraceException;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.format.FileNames;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Packs a run into one file: clock maps and definitions, then the chunks as they are, indexed. */
public final class Merger {
  private static final int CHUNKS_PER_INDEX = 1024;

  private final RunData run;
  private final ChunkLoader loader;
  private final RandomAccessFile out;
  private final ByteArrayOutputStream small = new ByteArrayOutputStream();

  private Merger(RunData run, ChunkLoader loader, RandomAccessFile out) {
    this.run = run;
    this.loader = loader;
    this.out = out;
  }

  /**
   * Writes the file under another name first, so that {@code output} is always whole.
   *
   * @return whether every rank had closed and nothing was damaged, so that the parts can go
   */
  public static boolean merge(Path directory, Path output) throws IOException {
    RunData run = RunFinder.find(directory);
    // A trace that is merged already stays as it is: a new copy would drop its damaged bytes.
    if (!Files.exists(output) || !Files.isSameFile(run.source, output)) {
      checkReplaceable(output);
      write(run, output);
    }
    return run.isComplete() && run.damage.isEmpty();
  }

  private static void write(RunData run, Path output) throws IOException {
    Path draft = Path.of(output + "." + Long.toHexString(System.nanoTime()) + ".tmp");
    try (ChunkLoader loader = new ChunkLoader(run.damage)) {
      loader.openEarly(run);
      try (RandomAccessFile out = new RandomAccessFile(draft.toFile(), "rw")) {
        new Merger(run, loader, out).write();
        out.getFD().sync();
      }
      Files.move(draft, output, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void checkReplaceable(Path output) throws IOException {
    Path parent = output.toAbsolutePath().getParent();
    if (parent == null || !Files.isDirectory(parent) || !Files.isWritable(parent)) {
      throw new TraceException(
          "cannot write " + output + ": its directory is missing or read-only");
    }
    if (FileNames.isPart(output) || FileNames.isRing(output)) {
      throw new TraceException(output + " is the name of a rank's file; choose another");
    }
    if (Files.exists(output) && !FileNames.isOursOrEmpty(output)) {
      throw new TraceException(output + " exists and is not a trace; choose another name");
    }
  }

  private void write() throws IOException {
    small.writeBytes(Blocks.fileHeader(Blocks.VERSION));
    for (ClockDomain domain : ClockDomain.align(run, loader)) {
      domain.toBlocks(run.id).forEach(small::writeBytes);
    }
    List<ChunkRef> chunks = new ArrayList<>();
    for (RankData rank : run.ranks.values()) {
      rank.blocks.forEach(small::writeBytes);
      flushSmall();
      rank.streams.values().forEach(stream -> chunks.addAll(stream.chunks.values()));
    }
    // Roughly in time order, so that a full read moves forward and a cut file loses only its end.
    chunks.sort(Comparator.comparingLong(chunk -> chunk.firstNs - startOfRank(chunk)));
    for (int from = 0; from < chunks.size(); from += CHUNKS_PER_INDEX) {
      writeIndexed(chunks.subList(from, Math.min(chunks.size(), from + CHUNKS_PER_INDEX)));
    }
    for (Damage damage : run.damage) {
      byte[] payload = new FieldWriter().text(damage.file()).text(damage.description()).toArray();
      small.writeBytes(Blocks.block(BlockType.DAMAGE, run.id, damage.rank(), payload));
    }
    small.writeBytes(Blocks.block(BlockType.END, run.id, -1, new byte[0]));
    flushSmall();
  }

  private long startOfRank(ChunkRef chunk) {
    return Objects.requireNonNull(run.ranks.get(chunk.rank)).startNs;
  }

  /** The index goes before its chunks, but is filled in after: some may turn out to be damaged. */
  private void writeIndexed(List<ChunkRef> chunks) throws IOException {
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
  }

  private void flushSmall() throws IOException {
    out.write(small.toByteArray());
    small.reset();
  }
}
