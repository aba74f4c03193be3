package dev.tasklight.trace.internal.merge;

import dev.tasklight.trace.TraceException;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.read.ChunkLoader;
import dev.tasklight.trace.internal.read.ChunkRef;
import dev.tasklight.trace.internal.read.ClockDomain;
import dev.tasklight.trace.internal.read.RankData;
import dev.tasklight.trace.internal.read.RunData;
import dev.tasklight.trace.internal.read.RunFinder;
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
  /** The merge at exit shares its heap with the program, and takes at most this part of it. */
  private static final int HEAP_SHARE = 8;

  private interface Contents {
    void copyTo(MergedFile out, ChunkLoader loader) throws IOException;
  }

  private Merger() {}

  /**
   * Writes the file under another name first, so that {@code output} is always whole.
   *
   * @return whether every rank had closed and nothing was damaged, so that the parts can go
   */
  public static boolean merge(Path directory, Path output) throws IOException {
    StreamingMerge streaming = StreamingMerge.ofClosedParts(directory);
    if (streaming != null
        && streaming.heapForFullReading() > Runtime.getRuntime().maxMemory() / HEAP_SHARE) {
      write(streaming.run, streaming::copyTo, output);
      return streaming.run.isFinal();
    }
    RunData run = RunFinder.find(directory);
    // A trace that is merged already stays as it is: a new copy would drop its damaged bytes.
    if (!Files.isRegularFile(output) || !Files.isSameFile(run.source, output)) {
      write(run, (out, loader) -> copyInTimeOrder(run, out, loader), output);
    }
    return run.isFinal();
  }

  private static void write(RunData run, Contents contents, Path output) throws IOException {
    checkReplaceable(output);
    Path draft = Path.of(output + "." + Long.toHexString(System.nanoTime()) + ".tmp");
    try (ChunkLoader loader = new ChunkLoader(run.damage)) {
      try (RandomAccessFile out = new RandomAccessFile(draft.toFile(), "rw")) {
        MergedFile file = new MergedFile(run, loader, out);
        contents.copyTo(file, loader);
        file.finish();
      }
      ReplacementLock.hold(
          output,
          () -> {
            if (!run.isFinal()) {
              checkNothingIsLost(draft, output);
            }
            Files.move(draft, output, StandardCopyOption.ATOMIC_MOVE);
          });
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /**
   * An earlier merge may have reached files that are now gone or on another host, or the job may
   * have ended and written its final trace while we read its parts.
   */
  private static void checkNothingIsLost(Path draft, Path output) throws IOException {
    long bytes;
    do {
      bytes = output.toFile().length();
      RunData earlier = RunFinder.ifReadable(output);
      if (earlier != null && earlier.holdsMoreThan(RunFinder.find(draft))) {
        throw new TraceException(
            output
                + " holds more of this run than the merge found; keep it, or choose another name");
      }
    } while (bytes != output.toFile().length());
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

  private static void copyInTimeOrder(RunData run, MergedFile out, ChunkLoader loader)
      throws IOException {
    loader.openEarly(run);
    for (ClockDomain domain : ClockDomain.align(run, loader)) {
      out.write(domain.toBlocks(run.id));
    }
    List<ChunkRef> chunks = new ArrayList<>();
    for (RankData rank : run.ranks.values()) {
      out.write(rank.blocks);
      rank.streams.values().forEach(stream -> chunks.addAll(stream.chunks.values()));
    }
    // Roughly in time order, so that a full read moves forward and a cut file loses only its end.
    chunks.sort(
        Comparator.comparingLong(
            chunk -> chunk.firstNs - Objects.requireNonNull(run.ranks.get(chunk.rank)).startNs));
    for (ChunkRef chunk : chunks) {
      out.write(chunk);
    }
  }
}
