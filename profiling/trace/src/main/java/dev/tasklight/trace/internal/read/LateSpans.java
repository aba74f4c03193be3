package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Ending;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.ChunkDecoder;
import dev.tasklight.trace.internal.format.ChunkSink;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.EventWriter;
import dev.tasklight.trace.internal.format.MalformedException;
import dev.tasklight.trace.internal.format.Tags;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * Puts the spans that reached a lane out of order into time order.
 *
 * <p>The recorder cannot sort them, since what waits in its heap is lost in a kill. It writes them
 * as they come, to one stream for each lane. Here that stream is replaced, in memory, by as few
 * ordinary rows as its spans need.
 */
final class LateSpans {
  private record Span(TracedRegion region, long beginNs, long endNs) {}

  private final RankData rank;
  private final ChunkLoader loader;
  private final Set<String> rowNames = new HashSet<>();
  private final Map<TracedRegion, Integer> regionIds = new HashMap<>();
  private final ByteBuffer slot = Blocks.wrap(new byte[Chunks.MIN_BYTES]);
  private final byte[] block = new byte[Blocks.HEADER_BYTES + Chunks.MIN_BYTES];

  private LateSpans(RankData rank, ChunkLoader loader) {
    this.rank = rank;
    this.loader = loader;
    for (StreamData stream : rank.streams.values()) {
      if (stream.role == ThreadRole.LANE && !isLate(stream)) {
        rowNames.add(stream.name);
      }
    }
  }

  static void layOut(RankData rank, ChunkLoader loader) throws IOException {
    List<StreamData> late = rank.streams.values().stream().filter(LateSpans::isLate).toList();
    if (!late.isEmpty()) {
      LateSpans spans = new LateSpans(rank, loader);
      for (StreamData stream : late) {
        spans.replace(stream);
      }
    }
  }

  private static boolean isLate(StreamData stream) {
    return !stream.chunks.isEmpty() && stream.chunks.firstEntry().getValue().hasLateSpans;
  }

  private void replace(StreamData late) throws IOException {
    Path file = late.chunks.firstEntry().getValue().file;
    int number = 1;
    for (List<Span> spans : rows(read(late))) {
      while (!rowNames.add(rowName(late.name, number))) {
        number++;
      }
      StreamData row = rank.stream(rank.streams.lastKey() + 1);
      row.role = ThreadRole.LANE;
      row.name = rowName(late.name, number);
      row.startNs = late.startNs;
      row.endNs = late.endNs;
      write(spans, row, file);
    }
    rank.streams.remove(late.stream);
  }

  private static String rowName(String lane, int number) {
    return number == 1 ? lane : lane + " (" + number + ")";
  }

  private List<Span> read(StreamData late) throws IOException {
    List<Span> spans = new ArrayList<>();
    TraceVisitor collector =
        new TraceVisitor() {
          private long beginNs;

          @Override
          public void regionBegin(
              TracedThread thread, long timeNs, TracedRegion region, long iteration) {
            beginNs = timeNs;
          }

          @Override
          public void regionEnd(
              TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending how) {
            spans.add(new Span(region, beginNs, timeNs));
          }
        };
    TracedThread thread = new TracedThread(0, rank.rank, late.stream, late.role, late.name, 0, 0);
    for (ChunkRef chunk : late.chunks.values()) {
      byte[] bytes = new byte[chunk.size];
      try {
        if (loader.load(chunk, bytes)) {
          new ChunkDecoder(thread, rank.definitions).visit(bytes, chunk.size, collector);
        }
      } catch (MalformedException e) {
        loader.damaged(chunk, String.valueOf(e.getMessage()));
      }
    }
    return spans;
  }

  /** In order of their begins, each span goes to the row that has been free the longest. */
  private static List<List<Span>> rows(List<Span> spans) {
    spans.sort(Comparator.comparingLong(Span::beginNs).thenComparingLong(Span::endNs));
    List<List<Span>> rows = new ArrayList<>();
    PriorityQueue<List<Span>> byEnd =
        new PriorityQueue<>(Comparator.comparingLong(LateSpans::endNs));
    for (Span span : spans) {
      List<Span> row;
      if (!byEnd.isEmpty() && endNs(byEnd.element()) <= span.beginNs()) {
        row = byEnd.remove();
      } else {
        row = new ArrayList<>();
        rows.add(row);
      }
      row.add(span);
      byEnd.add(row);
    }
    return rows;
  }

  private static long endNs(List<Span> row) {
    return row.get(row.size() - 1).endNs();
  }

  private void write(List<Span> spans, StreamData row, Path file) {
    ChunkSink sink =
        leastBytes -> {
          seal(row, file);
          return slot;
        };
    EventWriter writer = new EventWriter(sink, row.stream, spans.get(0).beginNs());
    for (Span span : spans) {
      int id = regionIds.computeIfAbsent(span.region(), rank.definitions::idOf);
      boolean phase = span.region().kind() == TracedRegion.Kind.PHASE;
      writer.begin(span.beginNs(), Tags.REGION, id, 0, phase);
      writer.end(span.endNs(), false);
    }
    seal(row, file);
  }

  /** Moves the chunk in the slot, if there is one, to the row. */
  private void seal(StreamData row, Path file) {
    int size = Chunks.copyAsBlock(slot, block, 0, rank.rank);
    if (size > 0) {
      row.add(ChunkRef.inMemory(file, Arrays.copyOf(block, size)));
      slot.putLong(Chunks.STATE, 0);
    }
  }
}
