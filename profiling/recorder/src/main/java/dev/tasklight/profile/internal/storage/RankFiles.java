package dev.tasklight.profile.internal.storage;

import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.config.TraceOptions;
import dev.tasklight.trace.TracedRank.Gap;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.support.Log;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's files, kept within its share of the size limit. When the disk fails, it warns once and
 * from then on only counts what is lost. Not thread-safe.
 */
public final class RankFiles {
  private static final int STATE_BYTES = 496;
  private static final Set<BlockType> UNBOUNDED =
      Set.of(BlockType.THREAD, BlockType.THREAD_END, BlockType.METADATA, BlockType.PROBE);

  /** Without these few, a rank's file could not be read at all. */
  private static final Set<BlockType> ESSENTIAL =
      Set.of(BlockType.RANK, BlockType.SCHEMA, BlockType.SETUP, BlockType.MEASURED);

  /** These define no id and refer to none, so each can be kept or left out by itself. */
  private static final Set<BlockType> INDEPENDENT = Set.of(BlockType.NOTE, BlockType.TOTAL);

  final long run;
  final int rank;
  private final Path home;
  private final RankDirectory directory;
  private final boolean hasDefaultLimit;
  private final DiskQuota quota;
  private final RingFiles rings;
  private final BlockFile main;

  /** Made at full size at the start, so that a loss can be stated even on a full disk. */
  private final BlockFile state;

  private final @Nullable Segments segments;

  /** The end of the run that the limit leaves out. */
  private @Nullable Gap limited;

  /** Under keep=last, the start of the run that has made room for the rest. */
  private @Nullable Gap displaced;

  private @Nullable Gap failed;
  private boolean lacksAName;

  private RankFiles(TraceOptions options, RankInfo info, RunId id) throws IOException {
    run = id.id();
    rank = info.rank();
    home = Path.of(id.directory());
    directory = new RankDirectory(id, info);
    try {
      rings = new RingFiles(run, rank, directory.path(), options.spool());
    } catch (IOException | ProfileException e) {
      directory.discard();
      throw e;
    }
    hasDefaultLimit = options.maxBytes() < 0;
    // The trace is gathered and merged on rank 0's disk, which may be smaller than ours.
    long freeBytes = Math.min(id.freeBytes(), home.toFile().getUsableSpace());
    quota =
        hasDefaultLimit
            ? DiskQuota.ofFreeSpace(freeBytes, rings.freeBytes(), info)
            : DiskQuota.ofLimit(options.maxBytes(), info);
    main = new BlockFile(directory, FileNames.rankFile(rank));
    state = new BlockFile(directory, FileNames.part(rank, "state"));
    state.rewrite(new byte[STATE_BYTES]);
    segments = options.keepLast() ? new Segments(directory, rank, quota.segmentBytes()) : null;
  }

  /** Makes the files, and tells {@code definitions} where the rings are if they are elsewhere. */
  public static RankFiles create(
      TraceOptions options, RankInfo info, RunId id, DefinitionWriter definitions) {
    try {
      RankFiles files = new RankFiles(options, info, id);
      files.rings.spool().ifPresent(spool -> definitions.setup("spool", spool.toString()));
      return files;
    } catch (IOException | ProfileException e) {
      if (info.rank() == 0) {
        RunLock.release(Path.of(id.directory()), id.id());
      }
      throw ProfileException.of("cannot write a trace to " + id.directory(), e);
    }
  }

  void claimDirectory() {
    try {
      directory.claim();
      rings.movedTo(directory.path());
    } catch (IOException | ProfileException e) {
      Log.warn(
          "the trace of rank "
              + rank
              + " stays in "
              + directory.path()
              + ": "
              + ProfileException.reason(e));
    }
  }

  /** Leaves the directory as it was before the run. */
  void discard() {
    close();
    if (rank == 0) {
      RunDirectory.release(home, run);
    }
    try {
      directory.discard();
    } catch (IOException | ProfileException e) {
      Log.warn("cannot clear " + directory.path() + ": " + ProfileException.reason(e));
    }
  }

  long maxRingBytes() {
    return quota.maxRingBytes();
  }

  /** Memory for a ring: a mapped file if there is room for one. */
  ByteBuffer newRing(int slots, int slotBytes) {
    int bytes = slots * slotBytes;
    quota.addRings(bytes);
    if (!quota.fitsRingFile(bytes)) {
      return ByteBuffer.allocateDirect(bytes);
    }
    try {
      main.checkInPlace();
      ByteBuffer memory = rings.create(slots, slotBytes);
      quota.addRingFiles(bytes);
      return memory;
    } catch (IOException diskIsFull) {
      // Nothing is lost yet. If the drainer cannot write either, it says so.
      return ByteBuffer.allocateDirect(bytes);
    }
  }

  void deleteRing(ByteBuffer memory) {
    quota.addRings(-memory.capacity());
    try {
      main.checkInPlace();
      quota.addRingFiles(rings.delete(memory) ? -memory.capacity() : 0);
    } catch (IOException e) {
      fail(e, System.nanoTime());
    }
  }

  void definition(BlockType type, byte[] block) {
    if (failed == null && hasRoomFor(type, block.length)) {
      try {
        if (segments != null && hasDefaultLimit && !UNBOUNDED.contains(type)) {
          makeRoom(segments, block.length);
          quota.addNames(block.length);
        }
        main.append(block, block.length);
        quota.addBlocks(block.length);
      } catch (IOException e) {
        fail(e, System.nanoTime());
      }
    }
  }

  void chunk(byte[] block, int size) {
    ChunkHead head = ChunkHead.of(block, size);
    try {
      if (failed == null && segments != null && !isAfterCut(head)) {
        main.checkInPlace();
        makeRoom(segments, head.cost());
        segments.append(block, size, head);
        quota.addBlocks(head.cost());
      } else if (failed == null && isInFirstPart(head)) {
        main.append(block, size);
        quota.addBlocks(head.cost());
      }
    } catch (IOException e) {
      fail(e, head.firstNs());
    }
    if (failed != null) {
      failed = widen(failed, head);
    }
  }

  /** Saves the chunks that are still being written, for whoever cannot reach the rings. */
  void saveOpen(List<byte[]> blocks) {
    if (failed != null) {
      return;
    }
    Path draft = Path.of(openChunks() + ".tmp");
    long roomBytes = quota.maxOpenBytes();
    try {
      main.checkInPlace();
      // A full heap may have cut the last attempt short.
      Files.deleteIfExists(draft);
      try (OutputStream out = new BufferedOutputStream(new FileOutputStream(draft.toFile()))) {
        out.write(Blocks.fileHeader(Blocks.VERSION));
        for (byte[] block : blocks) {
          if (block.length <= roomBytes && !isAfterCut(ChunkHead.of(block, block.length))) {
            roomBytes -= block.length;
            Blocks.seal(block, BlockType.CHUNK, run, rank, block.length - Blocks.HEADER_BYTES);
            out.write(block);
          }
        }
      }
      Files.move(draft, openChunks(), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      fail(e, System.nanoTime());
    }
  }

  void saveState(boolean closing) {
    ByteBuffer blocks = ByteBuffer.allocate(STATE_BYTES);
    DefinitionWriter out = new DefinitionWriter(run, rank, blocks::put);
    Stream.of(displaced, limited, failed).filter(Objects::nonNull).forEach(out::gap);
    if (closing) {
      out.close(System.nanoTime());
    } else {
      out.alive(System.nanoTime());
    }
    try {
      state.rewrite(blocks.array());
    } catch (IOException e) {
      fail(e, System.nanoTime());
    }
  }

  void close() {
    saveState(true);
    try (main;
        state;
        segments) {
      main.checkInPlace();
      Files.deleteIfExists(openChunks());
      Files.deleteIfExists(Path.of(openChunks() + ".tmp"));
      rings.deleteAll();
    } catch (IOException e) {
      fail(e, System.nanoTime());
    }
  }

  private Path openChunks() {
    return directory.resolve(FileNames.part(rank, "open"));
  }

  /** The default limit holds even for a program that makes names or failures without end. */
  private boolean hasRoomFor(BlockType type, int bytes) {
    if (!hasDefaultLimit || (segments != null && UNBOUNDED.contains(type))) {
      return quota.fits(bytes) || !UNBOUNDED.contains(type);
    }
    if (ESSENTIAL.contains(type)) {
      return true;
    }
    boolean fits;
    if (UNBOUNDED.contains(type)) {
      fits = quota.fitsBesideRingFiles(bytes);
    } else if (segments != null) {
      fits = quota.fitsName(bytes);
    } else {
      fits = quota.fitsWithReserve(bytes) && (type != BlockType.NOTE || quota.admitsNote(bytes));
    }
    if (!UNBOUNDED.contains(type) && !INDEPENDENT.contains(type)) {
      // Ids are in sequence, so a short name after one that was left out would read as damage.
      lacksAName |= !fits;
      fits = !lacksAName;
    }
    if (!fits) {
      // Later events might refer to what is left out here.
      cutAt(System.nanoTime());
    }
    return fits;
  }

  private void cutAt(long fromNs) {
    if (limited == null) {
      sayLimitIsReached("later");
      limited = new Gap(Gap.Cause.SIZE_LIMIT, fromNs, Long.MAX_VALUE, 0);
      saveState(false);
    }
  }

  /** Whoever gave {@code max-size} expects this. */
  private void sayLimitIsReached(String lostEvents) {
    if (hasDefaultLimit) {
      Log.warn(
          "rank "
              + rank
              + " leaves its "
              + lostEvents
              + " events out of the trace, which may take a tenth of the free space at "
              + home
              + "; give trace(max-size=SIZE) to allow more");
    }
  }

  private boolean isAfterCut(ChunkHead head) {
    return limited != null && head.firstNs() >= limited.fromNs();
  }

  /** Under keep=first. Chunks that began before the cut are still kept, while there is room. */
  private boolean isInFirstPart(ChunkHead head) {
    if (limited == null && !quota.fitsBesideRings(head.cost())) {
      cutAt(head.lastNs() + 1);
    }
    if (limited != null && (isAfterCut(head) || !quota.fits(head.cost()))) {
      limited = widen(limited, head);
      return false;
    }
    return true;
  }

  /** Under keep=last. The gap is stated before its files go, in case we are killed between. */
  private void makeRoom(Segments kept, long bytes) throws IOException {
    while (!quota.fitsBesideRings(bytes)) {
      Segments.Segment oldest = kept.takeOldest();
      if (oldest == null) {
        return;
      }
      long toNs = displaced == null ? oldest.lastNs : Math.max(displaced.toNs(), oldest.lastNs);
      long events = oldest.events + (displaced == null ? 0 : displaced.droppedEvents());
      if (displaced == null) {
        sayLimitIsReached("oldest");
      }
      displaced = new Gap(Gap.Cause.SIZE_LIMIT, Long.MIN_VALUE, toNs, events);
      saveState(false);
      oldest.file.close();
      Files.deleteIfExists(openChunks());
      Files.delete(oldest.file.path());
      quota.addBlocks(-oldest.cost);
    }
  }

  private static Gap widen(Gap gap, ChunkHead dropped) {
    long fromNs = Math.min(gap.fromNs(), dropped.firstNs());
    return new Gap(gap.cause(), fromNs, gap.toNs(), gap.droppedEvents() + dropped.events());
  }

  private void fail(IOException cause, long fromNs) {
    if (failed == null) {
      failed = new Gap(Gap.Cause.DISK_FAILURE, fromNs, Long.MAX_VALUE, 0);
      Log.warn(
          "rank "
              + rank
              + " cannot write its trace to "
              + home
              + " ("
              + ProfileException.reason(cause)
              + "); the program goes on, and the trace states the loss");
      saveState(false);
    }
  }
}
