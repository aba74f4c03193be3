package dev.tasklight.trace.internal.merge;

import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.read.BlockListener;
import dev.tasklight.trace.internal.read.ChunkLoader;
import dev.tasklight.trace.internal.read.ChunkRef;
import dev.tasklight.trace.internal.read.ClockDomain;
import dev.tasklight.trace.internal.read.FileScanner;
import dev.tasklight.trace.internal.read.RunData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Merges a run whose ranks have all closed by copying their files block for block. It keeps no list
 * of threads, chunks or names, so its memory grows only with the number of ranks.
 */
final class StreamingMerge implements BlockListener {
  private static final Set<BlockType> NOT_OF_A_RANK =
      Set.of(BlockType.RING, BlockType.CLOCK, BlockType.DAMAGE, BlockType.END);

  // About what a full reading keeps on the heap.
  private static final int BYTES_PER_CHUNK = 150;
  private static final int BYTES_PER_BLOCK = 400;
  private static final int BYTES_PER_REPAIRED_WORKER = 1 << 16;

  final RunData run;
  private final List<Path> files;
  private long heapBytes;

  private StreamingMerge(Path source, List<Path> files) throws IOException {
    this.run = new RunData(source);
    this.files = files;
    scan(this);
    run.finish();
  }

  /** The parts in a directory, if they are sound, all closed, and not yet merged for good. */
  static @Nullable StreamingMerge ofClosedParts(Path directory) {
    Path merged = directory.resolve(FileNames.MERGED);
    try {
      List<Path> files = FileNames.partsToRead(directory);
      StreamingMerge parts = new StreamingMerge(directory, files);
      if (Files.exists(merged)) {
        RunData earlier = new StreamingMerge(merged, List.of(merged)).run;
        if (earlier.id != parts.run.id || earlier.isFinal()) {
          return null;
        }
      }
      return parts.run.isFinal() ? parts : null;
    } catch (IOException e) {
      // A full reading will cope with this, or say what is wrong.
      return null;
    }
  }

  /** About how much heap it would take to read the run in full and repair its clocks. */
  long heapForFullReading() {
    long clocks = run.ranks.values().stream().map(rank -> rank.clockId).distinct().count();
    long workers = run.ranks.values().stream().mapToLong(rank -> rank.workers).sum();
    return heapBytes + (clocks > 1 ? workers * BYTES_PER_REPAIRED_WORKER : 0);
  }

  /** Only the first clock gets its map. If there are others, the reader makes all maps anew. */
  void copyTo(MergedFile out, ChunkLoader loader) throws IOException {
    out.write(ClockDomain.align(run, loader).get(0).toBlocks(run.id));
    scan(
        new BlockListener() {
          @Override
          public void accept(BlockType type, byte[] block) throws IOException {
            if (!NOT_OF_A_RANK.contains(type)) {
              out.write(List.of(block));
            }
          }
        });
    scan(
        new BlockListener() {
          @Override
          public void add(ChunkRef chunk) throws IOException {
            out.write(chunk);
          }
        });
  }

  @Override
  public void add(ChunkRef chunk) {
    heapBytes += BYTES_PER_CHUNK;
  }

  @Override
  public void accept(BlockType type, byte[] block) {
    heapBytes += BYTES_PER_BLOCK + block.length;
    if (type == BlockType.RANK || type == BlockType.CLOSE || type == BlockType.DAMAGE) {
      run.accept(type, block);
    }
  }

  private void scan(BlockListener listener) throws IOException {
    for (Path file : files) {
      FileScanner.scan(file, run, listener);
    }
  }
}
