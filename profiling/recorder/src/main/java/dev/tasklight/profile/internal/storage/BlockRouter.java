package dev.tasklight.profile.internal.storage;

import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Chunks;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Hands a rank's blocks to what the profile string asked for: its files, its report, or both.
 * Thread-safe. Until the rank knows its place in a run, blocks for its files wait in memory.
 */
public final class BlockRouter {
  private final @Nullable ObjIntConsumer<byte[]> listener;
  private final boolean tracing;
  private final List<byte[]> waiting = new ArrayList<>();
  private long waitingBytes;
  private @Nullable RankFiles files;
  private boolean closed;

  public BlockRouter(boolean tracing, @Nullable ObjIntConsumer<byte[]> listener) {
    this.tracing = tracing;
    this.listener = listener;
  }

  public synchronized void place(RankFiles rankFiles) {
    files = rankFiles;
    waiting.forEach(block -> store(block, block.length));
    waiting.clear();
    waitingBytes = 0;
  }

  /** Moves an earlier run aside, and this rank's files into its place. */
  public synchronized void claimDirectory() {
    if (files != null) {
      files.claimDirectory();
    }
  }

  /** Removes the rank's files, and takes no more blocks. */
  public synchronized void discardFiles() {
    closed = true;
    if (files != null) {
      files.discard();
      files = null;
    }
  }

  public synchronized long waitingBytes() {
    return waitingBytes;
  }

  /** Takes a block of any kind. It is in the file before this returns, so a kill cannot lose it. */
  public synchronized void append(byte[] block, int size) {
    if (!closed) {
      if (listener != null) {
        listener.accept(block, size);
      }
      store(block, size);
    }
  }

  synchronized void openChunks(List<byte[]> blocks) {
    if (listener != null) {
      blocks.forEach(block -> listener.accept(block, block.length));
    }
    if (files != null) {
      files.saveOpen(blocks);
    }
  }

  synchronized void heartbeat() {
    if (files != null) {
      files.saveState(false);
    }
  }

  /** Memory for a ring of about this shape: a mapped file if there can be one. */
  synchronized Ring newRing(int wantedSlots, int wantedSlotBytes, Runnable wakeDrainer) {
    int slotBytes = wantedSlotBytes;
    int slots = wantedSlots;
    if (files != null && (long) slots * slotBytes > files.maxRingBytes()) {
      slotBytes = Chunks.MIN_BYTES;
      slots = (int) Math.max(2, files.maxRingBytes() / slotBytes);
    }
    return new Ring(memory(slots, slotBytes), slotBytes, wakeDrainer);
  }

  synchronized void discard(Ring ring) {
    if (files != null) {
      files.deleteRing(ring.memory);
    }
  }

  synchronized void close() {
    closed = true;
    if (files != null) {
      files.close();
      files = null;
    }
  }

  /** Memory for exactly these slots: a mapped file if there can be one. */
  synchronized ByteBuffer memory(int slots, int slotBytes) {
    return files == null
        ? ByteBuffer.allocateDirect(slots * slotBytes)
        : files.newRing(slots, slotBytes);
  }

  private void store(byte[] block, int size) {
    if (files != null) {
      BlockType type = BlockType.ofCode(Blocks.wrap(block).getInt(Blocks.TYPE));
      Blocks.seal(block, type, files.run, files.rank, size - Blocks.HEADER_BYTES);
      if (type == BlockType.CHUNK) {
        files.chunk(block, size);
      } else {
        files.definition(type, block);
      }
    } else if (tracing) {
      waiting.add(Arrays.copyOf(block, size));
      waitingBytes += size;
    }
  }
}
