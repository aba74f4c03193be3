package dev.tasklight.profile.internal.storage;

import dev.tasklight.trace.internal.format.FileNames;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Under {@code keep=last}, a rank's chunks are in a series of files, so that the oldest can be
 * deleted.
 */
final class Segments implements Closeable {
  /** One file, and what would be lost with it. */
  static final class Segment {
    final BlockFile file;
    long cost;
    long events;
    long lastNs = Long.MIN_VALUE;

    Segment(BlockFile file) {
      this.file = file;
    }
  }

  private final RankDirectory directory;
  private final int rank;
  private final long segmentBytes;
  private final ArrayDeque<Segment> segments = new ArrayDeque<>();
  private long made;

  Segments(RankDirectory directory, int rank, long segmentBytes) {
    this.directory = directory;
    this.rank = rank;
    this.segmentBytes = segmentBytes;
  }

  void append(byte[] block, int size, ChunkHead head) throws IOException {
    if (segments.isEmpty() || segments.getLast().cost >= segmentBytes) {
      close();
      String name = FileNames.part(rank, Long.toString(made++));
      segments.add(new Segment(new BlockFile(directory, name)));
    }
    Segment newest = segments.getLast();
    newest.file.append(block, size);
    newest.cost += head.cost();
    newest.events += head.events();
    newest.lastNs = Math.max(newest.lastNs, head.lastNs());
  }

  /** Takes the oldest out of the series. Deleting its file is left to the caller. */
  @Nullable Segment takeOldest() {
    return segments.poll();
  }

  @Override
  public void close() throws IOException {
    if (!segments.isEmpty()) {
      segments.getLast().file.close();
    }
  }
}
