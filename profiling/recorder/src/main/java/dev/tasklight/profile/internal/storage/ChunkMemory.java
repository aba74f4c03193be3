package dev.tasklight.profile.internal.storage;

import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.Chunks;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a rank's streams write their chunks to. Not thread-safe.
 *
 * <p>A ring is fast but large, so only the runtime's own threads and a bounded number of others get
 * one. Every other stream has a single small slot, in a file (a slab) that many streams share. Both
 * kinds are memory-mapped, so a kill loses no event of either.
 */
final class ChunkMemory {
  static final int LARGE_SLOT_BYTES = 1 << 16;

  /** This many of the program's threads get a ring from the start. Those rings are large. */
  private static final int FIRST_RINGS = 8;

  private static final int MOST_LENT_RINGS = 64;
  private static final int MOST_SLAB_BYTES = 1 << 20;

  /** The slots of one size. They are made a file at a time, and the files grow in size. */
  private final class Slots {
    final ArrayDeque<ByteBuffer> free = new ArrayDeque<>();
    private int slabBytes = Chunks.MIN_BYTES;

    void addSlab(int slotBytes) {
      ByteBuffer slab = router.memory(slabBytes / slotBytes, slotBytes);
      for (int at = 0; at < slabBytes; at += slotBytes) {
        free.add(slab.slice(at, slotBytes).order(ByteOrder.LITTLE_ENDIAN));
      }
      slabBytes = Math.min(2 * slabBytes, MOST_SLAB_BYTES);
    }
  }

  private final BlockRouter router;
  private final Runnable wakeDrainer;
  private final Map<Integer, Slots> slotsBySize = new HashMap<>();
  private final ArrayDeque<Ring> spareRings = new ArrayDeque<>();
  private int lentRings;

  ChunkMemory(BlockRouter router, Runnable wakeDrainer) {
    this.router = router;
    this.wakeDrainer = wakeDrainer;
  }

  /** The ring that a new stream starts with, or null if it starts with a slot. */
  @Nullable Ring firstRing(ThreadRole role) {
    return switch (role) {
      case WORKER -> router.newRing(32, LARGE_SLOT_BYTES, wakeDrainer);

      case PROGRESS -> router.newRing(16, LARGE_SLOT_BYTES, wakeDrainer);
      case USER -> lentRings < FIRST_RINGS ? lendRing() : null;
      case LANE, SYSTEM -> null;
    };
  }

  /** A ring for a thread of the program or for a lane, or null if all are in use. */
  @Nullable Ring lendRing() {
    if (lentRings == MOST_LENT_RINGS) {
      return null;
    }
    Ring ring = spareRings.poll();
    if (ring == null) {
      ring =
          lentRings < FIRST_RINGS
              ? router.newRing(16, LARGE_SLOT_BYTES, wakeDrainer)
              : router.newRing(4, Chunks.MIN_BYTES, wakeDrainer);
    }
    lentRings++;
    return ring;
  }

  /** Takes back a lent ring, whose chunks are all saved. */
  void giveBack(Ring ring) {
    ring.recycle();
    spareRings.push(ring);
    lentRings--;
  }

  /** The least room in a slot. A rank's own few streams write slowly, and never move to a ring. */
  static int leastSlotBytes(ThreadRole role) {
    return role == ThreadRole.SYSTEM ? Chunks.MIN_BYTES / 4 : Chunks.SMALLEST_SLOT_BYTES;
  }

  /** An empty slot of at least this size, which is at most {@link Chunks#MIN_BYTES}. */
  ByteBuffer lendSlot(int leastBytes) {
    int slotBytes =
        Math.max(Chunks.SMALLEST_SLOT_BYTES, Integer.highestOneBit(leastBytes - 1) << 1);
    Slots slots = slotsOf(slotBytes);
    if (slots.free.isEmpty()) {
      slots.addSlab(slotBytes);
    }
    return slots.free.pop();
  }

  /** Takes back a slot that has been emptied. */
  void giveBack(ByteBuffer slot) {
    slotsOf(slot.capacity()).free.push(slot);
  }

  /** Lets the collector unmap what no stream holds. */
  void clear() {
    spareRings.clear();
    slotsBySize.clear();
  }

  private Slots slotsOf(int slotBytes) {
    return slotsBySize.computeIfAbsent(slotBytes, unused -> new Slots());
  }
}
