package dev.tasklight.profile.internal.storage;

import dev.tasklight.trace.internal.format.Chunks;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** The chunks between one writer and the drainer. Single producer, single consumer. */
final class Ring {
  /** Where all writers go on once their rank has closed. Nobody reads it, so they may race. */
  static final ByteBuffer DISCARDED =
      ByteBuffer.allocateDirect(Chunks.MIN_BYTES).order(ByteOrder.LITTLE_ENDIAN);

  private static final long WAIT_NS = 50_000;

  /** With fewer free slots than this, or than half of a small ring's, it is nearly full. */
  private static final int RESERVE_SLOTS = 8;

  final ByteBuffer memory;
  private final ByteBuffer[] slots;
  private final Runnable wakeDrainer;

  /** Chunks that the writer has finished. The slot after them is the open one. */
  private volatile long sealed;

  private volatile long drained;
  private volatile boolean abandoned;
  private boolean started;
  private long waitedNs;
  private long waitedEarlyNs;

  /** False once the writer has seen room, until its next chunk. Only the writer uses this. */
  private boolean mayBeNearlyFull;

  Ring(ByteBuffer memory, int slotBytes, Runnable wakeDrainer) {
    this.memory = memory;
    this.wakeDrainer = wakeDrainer;
    slots = new ByteBuffer[memory.capacity() / slotBytes];
    Arrays.setAll(
        slots, i -> memory.slice(i * slotBytes, slotBytes).order(ByteOrder.LITTLE_ENDIAN));
  }

  ByteBuffer next() {
    waitedNs = waitedEarlyNs;
    waitedEarlyNs = 0;
    mayBeNearlyFull = true;
    if (abandoned) {
      return DISCARDED;
    }
    long open = started ? sealed + 1 : sealed;
    started = true;
    sealed = open;
    if (open - drained >= Math.max(1, slots.length / 4)) {
      wakeDrainer.run();
    }
    if (open - drained >= slots.length) {
      long beginNs = System.nanoTime();
      while (open - drained >= slots.length && !abandoned) {
        LockSupport.parkNanos(WAIT_NS);
      }
      waitedNs += System.nanoTime() - beginNs;
    }
    return abandoned ? DISCARDED : slot(open);
  }

  boolean isNearlyFull() {
    if (mayBeNearlyFull) {
      int reserve = Math.min(RESERVE_SLOTS, slots.length / 2);
      mayBeNearlyFull = sealedChunks() >= slots.length - reserve && !abandoned;
    }
    return mayBeNearlyFull;
  }

  void awaitRoom() {
    long beginNs = System.nanoTime();
    while (isNearlyFull()) {
      LockSupport.parkNanos(WAIT_NS);
    }
    waitedEarlyNs += System.nanoTime() - beginNs;
  }

  long waitedNs() {
    return waitedNs;
  }

  int sealedChunks() {
    return (int) (sealed - drained);
  }

  /**
   * The oldest chunk that is not drained: a sealed one, or else the open one, which may be empty.
   */
  ByteBuffer oldest() {
    return slot(drained);
  }

  /** Gives the oldest slot back, once its chunk is safe elsewhere. */
  void freeOldest() {
    long slot = drained;
    VarHandle.releaseFence();
    slot(slot).putLong(Chunks.STATE, 0);
    drained = slot + 1;
  }

  /** Makes it ready for another writer, when the last has died and its open chunk is saved. */
  void recycle() {
    oldest().putLong(Chunks.STATE, 0);
    started = false;
  }

  /** From now on nobody drains it, so a late writer must not wait. */
  void abandon() {
    abandoned = true;
  }

  private ByteBuffer slot(long chunk) {
    return slots[(int) (chunk % slots.length)];
  }
}
