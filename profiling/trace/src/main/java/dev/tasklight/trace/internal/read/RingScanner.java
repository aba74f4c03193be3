package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Damage;
import dev.tasklight.trace.TraceException;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.format.MalformedException;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Saves the chunks in the ring of a dead or running rank, without disturbing it. */
final class RingScanner {
  private RingScanner() {}

  static void scan(Path file, RunData run) throws IOException {
    ByteBuffer ring;
    try (FileChannel channel = FileChannel.open(file)) {
      ring = channel.map(FileChannel.MapMode.READ_ONLY, 0, Math.min(channel.size(), 1 << 30));
    }
    try {
      scan(file, ring, run);
    } catch (MalformedException e) {
      damaged(file, e, run);
    }
  }

  private static void scan(Path file, ByteBuffer ring, RunData run) throws TraceException {
    byte[] head = new byte[Chunks.RING_HEADER_BYTES - Blocks.FILE_HEADER_BYTES];
    if (ring.capacity() >= Chunks.RING_HEADER_BYTES) {
      ring.get(Blocks.FILE_HEADER_BYTES, head);
    }
    ByteBuffer header = Blocks.wrap(head);
    if (!Blocks.hasSoundHead(head, 0, head.length)) {
      throw new MalformedException("not a Tasklight ring, or its header is damaged");
    }
    long id = header.getLong(Blocks.RUN);
    int rank = header.getInt(Blocks.RANK);
    run.checkRun(id, file);
    run.ranksWithRings.add(rank);
    int slotBytes = Blocks.payload(head).below(Blocks.MAX_PAYLOAD_BYTES);
    if (slotBytes < Chunks.SMALLEST_SLOT_BYTES) {
      throw new MalformedException("its slots are too small");
    }
    List<ByteBuffer> slots = new ArrayList<>();
    for (int at = Chunks.RING_HEADER_BYTES; at + slotBytes <= ring.capacity(); at += slotBytes) {
      slots.add(ring.slice(at, slotBytes).order(ByteOrder.LITTLE_ENDIAN));
    }
    Map<Integer, Long> newest = newestOfEachStream(slots);
    byte[] block = new byte[Blocks.HEADER_BYTES + slotBytes];
    for (ByteBuffer slot : slots) {
      long sequence = slot.getLong(Chunks.SEQUENCE);
      int stream = slot.getInt(Chunks.STREAM);
      VarHandle.acquireFence();
      if (sequence > newest.getOrDefault(stream, Long.MIN_VALUE)) {
        continue;
      }
      int size = Chunks.copyAsBlock(slot, block, id, rank);
      if (size > 0 && stillHolds(slot, stream, sequence)) {
        try {
          run.add(ChunkRef.inMemory(file, Arrays.copyOf(block, size)));
        } catch (MalformedException e) {
          damaged(file, e, run);
        }
      }
    }
  }

  /**
   * Decides on each stream's last chunk before any is copied. The chunks before it are complete by
   * then, so even while the rank writes on, we never get half of one chunk followed by the next.
   */
  private static Map<Integer, Long> newestOfEachStream(List<ByteBuffer> slots) {
    Map<Integer, Long> newest = new HashMap<>();
    for (ByteBuffer slot : slots) {
      if (slot.getLong(Chunks.STATE) != 0) {
        VarHandle.acquireFence();
        newest.merge(slot.getInt(Chunks.STREAM), slot.getLong(Chunks.SEQUENCE), Math::max);
      }
    }
    return newest;
  }

  private static void damaged(Path file, MalformedException cause, RunData run) {
    String description = String.valueOf(cause.getMessage());
    run.damage.add(new Damage(file.toString(), FileNames.rankOf(file), description));
  }

  /** A slot is emptied before it is reused, and only once its chunk is in the rank's file. */
  private static boolean stillHolds(ByteBuffer slot, int stream, long sequence) {
    VarHandle.acquireFence();
    boolean filled = slot.getLong(Chunks.STATE) != 0;
    VarHandle.acquireFence();
    return filled
        && slot.getLong(Chunks.SEQUENCE) == sequence
        && slot.getInt(Chunks.STREAM) == stream;
  }
}
