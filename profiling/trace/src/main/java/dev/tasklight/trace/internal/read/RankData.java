package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Note;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.Signal;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.clock.Probe;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Catalog;
import dev.tasklight.trace.internal.format.Definitions;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.SourceBits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** All that was found of one rank, with times on its own clock. */
public final class RankData {
  private static final String SIGNAL_WARNING = "the process got ";

  final int rank;
  final Definitions definitions;
  public final TreeMap<Integer, StreamData> streams = new TreeMap<>();
  final Map<String, String> setup = new LinkedHashMap<>();
  final Map<String, String> metadata = new LinkedHashMap<>();
  final Set<String> measured = new HashSet<>();
  final List<Probe> probes = new ArrayList<>();
  final List<Note> notes = new ArrayList<>();
  final List<Signal> signals = new ArrayList<>();
  final List<TracedRank.MessageTotal> totals = new ArrayList<>();
  final List<TracedRank.Gap> gaps = new ArrayList<>();

  /** Every block but its chunks, for the merge to copy. */
  public final List<byte[]> blocks = new ArrayList<>();

  /** The size of the job, or 0 if the block that gives it is lost. */
  int ranks;

  public int workers;
  public String clockId = "";
  public long startNs = Long.MAX_VALUE;

  /** The wall clock less this rank's. */
  long epochNs;

  boolean closed;
  private long lastSeenNs = Long.MIN_VALUE;

  RankData(int rank, Catalog catalog) {
    this.rank = rank;
    this.definitions = new Definitions(catalog, true);
  }

  StreamData stream(int stream) {
    return streams.computeIfAbsent(stream, StreamData::new);
  }

  void add(ChunkRef chunk) {
    stream(chunk.stream).add(chunk);
    seenAt(chunk.firstNs);
    seenAt(chunk.lastNs);
  }

  void accept(BlockType type, byte[] block) {
    FieldReader in = Blocks.payload(block);
    switch (type) {
      case RANK -> readRank(in);
      case SETUP -> setup.put(in.text(), in.text());
      case METADATA -> metadata.put(in.text(), in.text());
      case MEASURED -> measured.addAll(List.of(in.text().split(" ", -1)));
      case THREAD -> readThread(stream(in.below(SourceBits.MAX_ORIGIN + 1)), in);
      case THREAD_END -> readThreadEnd(stream(in.below(SourceBits.MAX_ORIGIN + 1)), in);
      case PROBE -> probes.add(new Probe(time(in), time(in), time(in)));
      case NOTE -> addNote(seenAt(in.signed()), in.oneOf(NoteKind.values()), in.text());
      case SIGNAL -> addSignal(seenAt(in.signed()), in.text());
      case TOTAL -> totals.add(readTotal(in));
      case GAP -> gaps.add(readGap(in));
      case ALIVE -> seenAt(in.signed());
      case CLOSE -> {
        seenAt(in.signed());
        closed = true;
      }
      default -> definitions.accept(type, in);
    }
    blocks.add(block);
  }

  /** Whether anything gave a time, without which the rank cannot be placed. */
  boolean isPresent() {
    return lastSeenNs != Long.MIN_VALUE;
  }

  long events() {
    return streams.values().stream()
        .flatMap(stream -> stream.chunks.values().stream())
        .mapToLong(chunk -> chunk.events)
        .sum();
  }

  /** Its events and its other blocks. */
  long records() {
    return events() + blocks.size();
  }

  long endNs() {
    return lastSeenNs;
  }

  private static long time(FieldReader in) {
    return Blocks.checkTime(in.signed());
  }

  private long seenAt(long timeNs) {
    startNs = Math.min(startNs, Blocks.checkTime(timeNs));
    lastSeenNs = Math.max(lastSeenNs, timeNs);
    return timeNs;
  }

  private void readRank(FieldReader in) {
    ranks = in.below(SourceBits.MAX_ORIGIN + 2);
    workers = in.below(SourceBits.MAX_ORIGIN + 1);
    clockId = in.text();
    epochNs = -seenAt(in.signed()) + in.signed();
  }

  private void addNote(long timeNs, NoteKind kind, String text) {
    // The first release had no SIGNAL block, and wrote only the warning.
    if (kind == NoteKind.WARNING && text.startsWith(SIGNAL_WARNING + "SIG")) {
      addSignal(timeNs, text.substring(SIGNAL_WARNING.length()));
    } else {
      notes.add(new Note(rank, timeNs, kind, text));
    }
  }

  private void addSignal(long timeNs, String name) {
    signals.add(new Signal(rank, timeNs, name));
    notes.add(new Note(rank, timeNs, NoteKind.WARNING, SIGNAL_WARNING + name));
  }

  private void readThread(StreamData stream, FieldReader in) {
    stream.role = in.oneOf(ThreadRole.values());
    stream.name = in.text();
    stream.startNs = Math.min(stream.startNs, seenAt(in.signed()));
  }

  private void readThreadEnd(StreamData stream, FieldReader in) {
    stream.endNs = seenAt(in.signed());
    stream.chunksWritten = in.unsigned();
  }

  private TracedRank.MessageTotal readTotal(FieldReader in) {
    int peer = in.below(ranks > 0 ? ranks : rank + 1);
    return new TracedRank.MessageTotal(
        peer, Definitions.messageKind(in), in.unsigned(), in.unsigned(), in.unsigned());
  }

  private static TracedRank.Gap readGap(FieldReader in) {
    TracedRank.Gap.Cause cause = in.oneOf(TracedRank.Gap.Cause.values());
    return new TracedRank.Gap(cause, in.signed(), in.signed(), in.unsigned());
  }
}
