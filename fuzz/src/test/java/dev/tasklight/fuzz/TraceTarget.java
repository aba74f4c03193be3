package dev.tasklight.fuzz;

import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceException;
import dev.tasklight.trace.Window;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.merge.Merger;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The trace reader and the merge. An input is a layout, and then {@link LooseBlock}s. */
record TraceTarget(Path scratch) implements FuzzTarget {
  private static final int MOST_SLOTS = 4;

  private enum Layout {
    ONE_FILE,
    /** Rank 0's chunks are in a ring, which has no checksums. */
    FILE_AND_RING,
    /** The input is the file itself, for the search that follows a bad checksum. */
    RAW
  }

  @Override
  public List<byte[]> seeds() throws IOException {
    Path run = Files.createTempDirectory(scratch, "seed");
    SampleRun.write(run);
    Path merged = run.resolve("merged.tlt");
    Merger.merge(run, merged);
    Path[] ranks = {run.resolve("rank-0.tlr"), run.resolve("rank-1.tlr")};
    return List.of(
        seed(Layout.ONE_FILE, ranks),
        seed(Layout.ONE_FILE, merged),
        seed(Layout.FILE_AND_RING, ranks),
        seed(Layout.RAW, merged));
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    if (input.length == 0) {
      return false;
    }
    Path run = write(input);
    try (Trace trace = Trace.open(run)) {
      long digest = EventCheck.read(trace, Window.ALL);
      long endNs = Math.max(0, trace.endNs());
      EventCheck.read(trace, Window.between(endNs / 3, endNs / 2));
      EventCheck.readLandmarks(trace);
      trace.notes();
      trace.signals();
      trace.metadata();
      if (input.length % 8 == 0) { // A merge waits for the disk.
        Files.deleteIfExists(scratch.resolve("merged.tlt"));
        Merger.merge(run, scratch.resolve("merged.tlt"));
        try (Trace merged = Trace.open(scratch.resolve("merged.tlt"))) {
          boolean same = EventCheck.read(merged, Window.ALL) == digest;
          FuzzTarget.check(same || !trace.damage().isEmpty(), "a merge keeps every event");
        }
      }
      return trace.damage().isEmpty();
    } catch (TraceException refusal) {
      return false;
    }
  }

  private Path write(byte[] input) throws IOException {
    Layout layout = Layout.values()[Math.floorMod(input[0], Layout.values().length)];
    if (layout == Layout.RAW) {
      return Files.write(scratch.resolve("input.tlt"), Arrays.copyOfRange(input, 1, input.length));
    }
    List<LooseBlock> blocks = LooseBlock.parse(input, 1);
    if (layout == Layout.ONE_FILE) {
      return Files.write(scratch.resolve("input.tlt"), LooseBlock.file(blocks));
    }
    List<LooseBlock> inRing =
        blocks.stream()
            .filter(block -> block.type() == BlockType.CHUNK && block.rank() == 0)
            .limit(MOST_SLOTS)
            .toList();
    blocks.removeAll(inRing);
    Path run = Files.createDirectories(scratch.resolve("run"));
    Files.write(run.resolve(FileNames.ring(0, 0)), LooseBlock.ring(0, inRing));
    Files.write(run.resolve(FileNames.rankFile(0)), LooseBlock.file(blocks));
    return run;
  }

  private static byte[] seed(Layout layout, Path... files) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(layout.ordinal());
    for (Path file : files) {
      if (layout == Layout.RAW) {
        out.writeBytes(Files.readAllBytes(file));
      } else {
        LooseBlock.loosen(Files.readAllBytes(file), out);
      }
    }
    return out.toByteArray();
  }
}
